// Node's Buffer.
const host = require("host");
const {lack} = require("../missing");
const {bytesOf} = require("../values");
const text = require("../web/text");

const {fromHex, toHex} = host;

/** @type {Record<string, [(text: string) => Uint8Array, (bytes: Uint8Array) => string]>} */
const ENCODINGS = {
    utf8: [text.toBytes, host.fromUtf8],
    hex: [fromHex, toHex],
    base64: [text.fromBase64, text.toBase64],
    base64url: [text.fromBase64, bytes => text.toBase64(bytes).replace(/\+/g, "-").replace(/\//g, "_").replace(/=/g, "")],
    latin1: [text.fromLatin1, text.toLatin1],
    binary: [text.fromLatin1, text.toLatin1],
    ascii: [text.fromLatin1, text.toLatin1],
};

/** @type {(name?: string) => (typeof ENCODINGS)[string]} */
function encodingNamed(name) {
    return ENCODINGS[name || "utf8"] || ENCODINGS[String(name).toLowerCase().replace("-", "")] || host.api.mistake('the encoding "%s" is not simulated', name);
}

/** @type {(bytes: Uint8Array) => Buffer} shares their memory */
const view = bytes => new Buffer(bytes.buffer, bytes.byteOffset, bytes.length);

/** @param {any} given @param {any} [second] @param {number} [length] @returns {Buffer} */
function from(given, second, length) {
    if (typeof given === "string") return view(encodingNamed(second)[0](given));
    return given instanceof ArrayBuffer ? new Buffer(given, second, length) : new Buffer(given.type === "Buffer" ? given.data : given);
}

class Buffer extends Uint8Array {
    /** @param {string} [encoding] @param {number} [start] @param {number} [end] */
    toString(encoding, start, end) { return encodingNamed(encoding)[1](this.subarray(start, end)); }
    toJSON() { return {type: "Buffer", data: [...this]}; }
    /** @type {(start?: number, end?: number) => Uint8Array} */
    slice(start, end) { return this.subarray(start, end); }
    /** @type {(other: Uint8Array) => boolean} */
    equals(other) { return this.compare(other) === 0; }
    /** @type {(other: Uint8Array) => number} */
    compare(other) { return toHex(this) < toHex(other) ? -1 : Number(toHex(this) > toHex(other)); }
    /** @type {(wanted: any, start?: number) => boolean} */
    includes(wanted, start) { return this.indexOf(wanted, start) >= 0; }

    /** @type {(wanted: any, start?: number) => number} */
    indexOf(wanted, start) {
        return typeof wanted === "number" ? super.indexOf(wanted, start) : text.toLatin1(this).indexOf(text.toLatin1(text.toBytes(wanted)), start);
    }

    /** @type {(target: Uint8Array, at?: number, start?: number, end?: number) => number} */
    copy(target, at = 0, start = 0, end = this.length) {
        const part = this.subarray(start, Math.min(end, start + target.length - at));
        target.set(part, at);
        return part.length;
    }

    /** @type {(given: string, ...rest: any[]) => number} */
    write(given, ...rest) {
        const [at, size] = rest.filter(each => typeof each === "number");
        return from(given, rest.find(each => typeof each === "string")).copy(this, at, 0, size);
    }
}

/** @type {[string, string, number][]} each kind of number, its name in a DataView, and its size */
const NUMBERS = [["UInt8", "Uint8", 1], ["Int8", "Int8", 1], ["UInt16", "Uint16", 2], ["Int16", "Int16", 2], ["UInt32", "Uint32", 4],
    ["Int32", "Int32", 4], ["Float", "Float32", 4], ["Double", "Float64", 8], ["BigInt64", "BigInt64", 8], ["BigUInt64", "BigUint64", 8]];
/** @type {(bytes: Uint8Array) => any} */
const dataOf = bytes => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

for (const [kind, name, size] of NUMBERS) {
    for (const order of size > 1 ? ["BE", "LE"] : [""]) {
        Object.assign(Buffer.prototype, {
            /** @this {Buffer} */
            [`read${kind}${order}`](at = 0) { return dataOf(this)[`get${name}`](at, order === "LE"); },
            /** @this {Buffer} @param {unknown} value */
            [`write${kind}${order}`](value, at = 0) { return dataOf(this)[`set${name}`](at, value, order === "LE") || at + size; },
        });
    }
}
lack("Buffer", Buffer.prototype, "readIntBE readIntLE readUIntBE readUIntLE writeIntBE writeIntLE writeUIntBE writeUIntLE swap16 swap32 swap64");

/** @type {(size: number, fill?: number) => Buffer} */
const alloc = (size, fill = 0) => new Buffer(size).fill(fill);

Object.assign(Buffer, {
    from,
    alloc,
    allocUnsafe: alloc,
    isBuffer: (/** @type {unknown} */ value) => value instanceof Buffer,
    byteLength: (/** @type {any} */ given, /** @type {string} */ encoding) => (typeof given === "string" ? from(given, encoding) : bytesOf(given)).length,
    concat: (/** @type {Uint8Array[]} */ parts, /** @type {number} */ size) => view(text.joinBytes(...parts).subarray(0, size)),
    compare: (/** @type {Uint8Array} */ first, /** @type {Uint8Array} */ second) => view(first).compare(second),
});

module.exports = {Buffer, view, from};
