// The module "crypto": random values, and the hashes that sign webhooks and make ids.
const {hash} = require("host");
const {random} = require("../web/clock");
const {crypto} = require("../web/crypto");
const {joinBytes} = require("../web/text");
const {from, view} = require("./buffer");

class Hash {
    /** @param {string} algorithm @param {Uint8Array | string} [key] */
    constructor(algorithm, key) {
        this.algorithm = algorithm.toLowerCase().replace("-", "");
        this.key = key;
        /** @type {Uint8Array[]} */
        this.parts = [];
    }

    /** @param {any} data @param {string} [encoding] */
    update(data, encoding) {
        this.parts.push(from(data, encoding));
        return this;
    }

    /** @param {string} [encoding] */
    digest(encoding) {
        const result = view(hash(this.algorithm, this.parts.length === 1 ? this.parts[0] : joinBytes(...this.parts), this.key));
        return encoding ? result.toString(encoding) : result;
    }
}

module.exports = {
    createHash: (/** @type {string} */ name) => new Hash(name),
    createHmac: (/** @type {string} */ name, /** @type {any} */ key) => new Hash(name, from(key)),
    webcrypto: crypto,
    randomUUID: crypto.randomUUID,
    getRandomValues: crypto.getRandomValues,
    randomFillSync: crypto.getRandomValues,

    /** @type {(size: number, callback?: Function) => Uint8Array} */
    randomBytes(size, callback) {
        const bytes = view(crypto.getRandomValues(new Uint8Array(size)));
        if (callback) Promise.resolve().then(() => callback(null, bytes));
        return bytes;
    },

    /** @type {(first: number, second?: number) => number} */
    randomInt(first, second) {
        const [least, bound] = second === undefined ? [0, first] : [first, second];
        return least + Math.floor(random("crypto.randomInt") * (bound - least));
    },

    /** @type {(first: Uint8Array, second: Uint8Array) => boolean} */
    timingSafeEqual(first, second) {
        if (first.length !== second.length) throw new RangeError("Input buffers must have the same byte length");
        return view(first).equals(second);
    },
};
