// Text as bytes: UTF-8 and base 64.
const host = require("host");
const {bytesOf} = require("../values");

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/** @type {(text: string) => Uint8Array} */
const toUtf8 = text => host.toUtf8(/** @type {any} */ (String(text)).toWellFormed());

class TextEncoder {
    get encoding() { return "utf-8"; }
    encode(text = "") { return toUtf8(text); }

    /** @type {(text: string, target: Uint8Array) => {read: number, written: number}} */
    encodeInto(text, target) {
        const bytes = toUtf8(text);
        let written = Math.min(bytes.length, target.length);
        while ((bytes[written] & 0xc0) === 0x80) written--;
        target.set(bytes.subarray(0, written));
        return {read: host.fromUtf8(bytes.subarray(0, written)).length, written};
    }
}

/** @type {(...parts: Uint8Array[]) => Uint8Array} */
function joinBytes(...parts) {
    const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
    parts.reduce((at, part) => {
        whole.set(part, at);
        return at + part.length;
    }, 0);
    return whole;
}

/** @type {(bytes: Uint8Array) => number} where a character starts that is not all there, or else their end */
function endOfWholeCharacters(bytes) {
    for (let back = 1; back <= 3 && back <= bytes.length; back++) {
        const size = Math.clz32(~bytes[bytes.length - back] << 24);
        if (size !== 1) return size > back ? bytes.length - back : bytes.length;
    }
    return bytes.length;
}

class TextDecoder {
    constructor(label = "utf-8", {ignoreBOM = false, fatal = false} = {}) {
        if (!/^utf-?8$/i.test(label)) host.api.mistake('TextDecoder("%s") is not simulated; only UTF-8 is', label);
        Object.assign(this, {encoding: "utf-8"});
        this.ignoreBOM = ignoreBOM;
        this.fatal = fatal;
        this.rest = new Uint8Array(0);
        this.hasBegun = false;
    }

    decode(given = new Uint8Array(0), {stream = false} = {}) {
        const bytes = this.rest.length ? joinBytes(this.rest, bytesOf(given)) : bytesOf(given);
        const end = stream ? endOfWholeCharacters(bytes) : bytes.length;
        const text = host.fromUtf8(bytes.subarray(0, end));
        if (this.fatal && text.includes("\uFFFD") && toUtf8(text).join() !== bytes.subarray(0, end).join()) {
            throw new TypeError("The encoded data was not valid for encoding utf-8");
        }
        const keepsMark = this.ignoreBOM || this.hasBegun;
        this.rest = bytes.slice(end);
        this.hasBegun = stream && (this.hasBegun || end > 0);
        return !keepsMark && text[0] === "\uFEFF" ? text.slice(1) : text;
    }
}

/** @type {(bytes: Uint8Array) => string} */
function toBase64(bytes) {
    let text = "";
    for (let at = 0; at < bytes.length; at += 3) {
        const bits = bytes[at] << 16 | bytes[at + 1] << 8 | bytes[at + 2];
        for (let digit = 0; digit < 4; digit++) text += at + digit > bytes.length ? "=" : DIGITS[bits >> 18 - 6 * digit & 63];
    }
    return text;
}

/** @type {(text: string) => Uint8Array} it takes the alphabet for URLs too, and passes over all else */
function fromBase64(text) {
    const digits = text.replace(/-/g, "+").replace(/_/g, "/").replace(/[^A-Za-z0-9+/]/g, "");
    return Uint8Array.from({length: digits.length * 3 >> 2}, (unused, at) => {
        const first = Math.floor(at * 4 / 3);
        return (DIGITS.indexOf(digits[first]) << 6 | DIGITS.indexOf(digits[first + 1])) >> 4 - at % 3 * 2;
    });
}

/** @type {(bytes: Uint8Array) => string} */
const toLatin1 = bytes => Array.from(bytes, byte => String.fromCharCode(byte)).join("");
/** @type {(text: string) => Uint8Array} */
const fromLatin1 = text => Uint8Array.from(text.split(""), letter => letter.charCodeAt(0));

/** @type {(text: unknown, invalid: RegExp) => string} */
function checked(text, invalid) {
    if (invalid.test(String(text))) throw new (require("./events").DOMException)("Invalid character", "InvalidCharacterError");
    return String(text);
}

/** @type {(data: unknown) => Uint8Array} of text or of any binary kind */
const toBytes = data => data instanceof ArrayBuffer || ArrayBuffer.isView(data) ? bytesOf(data) : toUtf8(String(data));

module.exports = {
    TextEncoder, TextDecoder, toBytes, joinBytes, toBase64, fromBase64, toLatin1, fromLatin1,
    atob: (/** @type {unknown} */ text) => toLatin1(fromBase64(checked(text, /[^A-Za-z0-9+/=\s]/))),
    btoa: (/** @type {unknown} */ text) => toBase64(fromLatin1(checked(text, /[\u0100-\uffff]/))),
};
