// A browser's WebSocket.
const host = require("host");
const {Event, EventTarget} = require("./events");
const {STATES, connect} = require("./frames");
require("./http_wire");

class WebSocket extends EventTarget {
    /** @param {unknown} url @param {unknown} [protocols] */
    constructor(url, protocols) {
        super();
        this.url = String(url);
        this.binaryType = "blob";
        this.bufferedAmount = 0;
        this.connection = connect(this.url, protocols, (type, first, second) => {
            const details = type === "message" ? {data: second ? this.asBinary(first) : host.fromUtf8(first)}
                : type === "close" ? {code: first, reason: second, wasClean: first !== 1006} : {};
            if (type !== "ping" && type !== "pong") this.dispatchEvent(new Event(type, details));
        });
    }

    /** @type {(bytes: Uint8Array) => ArrayBuffer} */
    asBinary(bytes) {
        if (this.binaryType !== "arraybuffer") host.api.mistake('Blob is not simulated; set the WebSocket\'s binaryType to "arraybuffer"');
        return bytes.buffer;
    }

    get readyState() { return this.connection.state; }
    /** @type {(data: unknown) => void} */
    send(data) { this.connection.send(data); }
    /** @type {(code?: number, reason?: string) => void} */
    close(code, reason) { this.connection.close(code, reason); }
}
Object.assign(WebSocket, STATES);
Object.assign(WebSocket.prototype, STATES);

module.exports = {WebSocket};
