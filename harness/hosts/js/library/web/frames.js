// One end of a WebSocket connection, as RFC 6455 frames on a TCP socket.
const host = require("host");
const {joinBytes, toBytes} = require("./text");

const CODES = {more: 0, text: 1, binary: 2, close: 8, ping: 9, pong: 10};
const STATES = {CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3};
const NO_STATUS = 1005;
const BROKEN = 1006;

/** @type {(code: number, content: Uint8Array, isMasked: boolean) => Uint8Array} a mask of zeros changes nothing */
function writeFrame(code, content, isMasked) {
    const size = content.length;
    const length = size < 126 ? [size] : size < 65536 ? [126, size >> 8, size] : [127, 0, 0, 0, 0, size >> 24, size >> 16, size >> 8, size];
    const head = Uint8Array.of(0x80 | code, ...length, ...isMasked ? [0, 0, 0, 0] : []);
    if (isMasked) head[1] |= 0x80;
    return joinBytes(head, content);
}

/** @type {(bytes: Uint8Array) => {isLast: boolean, code: number, content: Uint8Array, end: number} | undefined} */
function readFrame(bytes) {
    const short = bytes[1] & 127;
    const mask = short < 126 ? 2 : short === 126 ? 4 : 10;
    const start = bytes[1] & 128 ? mask + 4 : mask;
    const end = start + (short < 126 ? short : bytes.subarray(2, mask).reduce((size, byte) => size * 256 + byte, 0));
    if (bytes.length < end) return undefined;
    const content = bytes.slice(start, end);
    if (bytes.subarray(mask, start).some(Boolean)) content.forEach((byte, at) => void (content[at] ^= bytes[mask + at % 4]));
    return {isLast: bytes[0] >= 128, code: bytes[0] & 15, content, end};
}

class Connection {
    /**
     * @param {import("../node/net").Socket} socket
     * @param {boolean} isClient
     * @param {(event: string, ...details: any[]) => void} tell
     */
    constructor(socket, isClient, tell) {
        this.socket = socket;
        this.isClient = isClient;
        this.tell = tell;
        this.state = STATES.CONNECTING;
        this.received = new Uint8Array(0);
        /** @type {{code: number, content: Uint8Array}[]} the frames of a message so far */
        this.parts = [];
        this.ending = {code: BROKEN, reason: ""};
        socket.on("error", (/** @type {Error} */ error) => this.state === STATES.CONNECTING && tell("error", error));
        socket.on("close", () => {
            this.state = STATES.CLOSED;
            tell("close", this.ending.code, this.ending.reason);
        });
    }

    /** @type {(first: Uint8Array) => void} once the handshake is over, with what came after it */
    open(first) {
        this.state = STATES.OPEN;
        this.socket.removeAllListeners("data").on("data", (/** @type {Uint8Array} */ bytes) => this.take(bytes));
        this.tell("open");
        this.take(first);
    }

    /** Each message is a task of its own, as far as promises can tell.
     * @type {(bytes: Uint8Array) => void} */
    take(bytes) {
        this.received = joinBytes(this.received, bytes);
        for (let frame; (frame = readFrame(this.received));) {
            this.received = this.received.subarray(frame.end);
            if (frame.code === CODES.close) this.takeClose(frame.content);
            if (frame.code === CODES.ping) this.write(CODES.pong, frame.content);
            if (frame.code > CODES.close) this.tell(frame.code === CODES.ping ? "ping" : "pong", frame.content);
            if (frame.code >= CODES.close || (this.parts.push(frame) && !frame.isLast)) continue;
            const parts = this.parts.splice(0);
            this.tell("message", joinBytes(...parts.map(part => part.content)), parts[0].code === CODES.binary);
        }
    }

    /** @type {(content: Uint8Array) => void} */
    takeClose(content) {
        this.ending = {code: content.length ? content[0] << 8 | content[1] : NO_STATUS, reason: host.fromUtf8(content.subarray(2))};
        this.write(CODES.close, content);
        this.state = STATES.CLOSING;
        this.socket.end();
    }

    /** @type {(code: number, content: Uint8Array) => void} */
    write(code, content) {
        if (this.state === STATES.OPEN) this.socket.write(writeFrame(code, content, this.isClient));
    }

    /** @type {(data: unknown, isBinary?: boolean) => void} */
    send(data, isBinary = data instanceof ArrayBuffer || ArrayBuffer.isView(data)) {
        if (this.state === STATES.CONNECTING) throw new Error("WebSocket is not open: readyState 0 (CONNECTING)");
        this.write(isBinary ? CODES.binary : CODES.text, toBytes(data));
    }

    /** @type {(code?: number, reason?: unknown) => void} */
    close(code, reason = "") {
        if (this.state === STATES.CONNECTING) this.socket.destroy();
        this.write(CODES.close, code ? joinBytes(Uint8Array.of(code >> 8, code), toBytes(reason)) : new Uint8Array(0));
        this.state = Math.max(this.state, STATES.CLOSING);
    }
}

/** @type {(url: string, protocols: unknown, tell: (event: string, ...details: any[]) => void) => Connection} */
function connect(url, protocols, tell) {
    const {addressOf, portOf} = require("./url");
    const {readHead, writeHead} = require("./http_wire");
    const address = addressOf(url);
    const socket = require("../node/net").connect(portOf(address), address.hostname);
    const connection = new Connection(socket, true, tell);
    const asked = typeof protocols === "string" || Array.isArray(protocols) ? {"sec-websocket-protocol": protocols} : {};
    socket.write(writeHead(`GET ${address.pathname}${address.search} HTTP/1.1`, {
        "host": address.host, "upgrade": "websocket", "connection": "Upgrade", "sec-websocket-version": 13,
        "sec-websocket-key": "AAAAAAAAAAAAAAAAAAAAAA==", ...asked,
    }));
    let received = new Uint8Array(0);
    socket.on("data", (/** @type {Uint8Array} */ bytes) => {
        const head = readHead(received = joinBytes(received, bytes));
        if (head && head.first[1] === "101") connection.open(head.rest);
        else if (head) socket.destroy(new Error(`Unexpected server response: ${head.first[1]}`));
    });
    return connection;
}

module.exports = {CODES, STATES, Connection, connect};
