// The global `crypto`, on the node's random streams.
const {toHex} = require("host");
const {stub} = require("../missing");
const {bytesOf} = require("../values");
const {random} = require("./clock");

/** @type {<T extends ArrayBufferView>(array: T) => T} */
function getRandomValues(array) {
    const bytes = bytesOf(array);
    for (let at = 0, bits = 0; at < bytes.length; at++, bits >>>= 8) {
        if (at % 4 === 0) bits = random("crypto.getRandomValues") * 2 ** 32;
        bytes[at] = bits;
    }
    return array;
}

function randomUUID() {
    const bytes = getRandomValues(new Uint8Array(16));
    bytes[6] = bytes[6] & 0x0f | 0x40;
    bytes[8] = bytes[8] & 0x3f | 0x80;
    return toHex(bytes).replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

module.exports = {crypto: {getRandomValues, randomUUID, subtle: stub("crypto.subtle")}};
