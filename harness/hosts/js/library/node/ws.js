// Stands in for the package "ws", which needs more of Node than there is here.
const host = require("host");
const {checkSettings} = require("../missing");
const {CODES, Connection, STATES, connect} = require("../web/frames");
const {readHead, writeHead} = require("../web/http_wire");
const {joinBytes, toBytes} = require("../web/text");
const {from, view} = require("./buffer");
const EventEmitter = require("./events");
const net = require("./net");

const KEY_SUFFIX = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"; // RFC 6455's

class WebSocket extends EventEmitter {
    /** @param {unknown} url or a socket that a server has accepted @param {unknown} [protocols] */
    constructor(url, protocols) {
        super();
        this.binaryType = "nodebuffer";
        /** @type {(type: string, first?: any, second?: any) => void} */
        const tell = (type, first, second) => {
            const handler = Reflect.get(this, `on${type}`);
            if (handler) handler.call(this, this.asEvent(type, first, second));
            if (type === "close") this.emit(type, first, from(second));
            else if (!handler || type !== "error") this.emit(type, first instanceof Uint8Array ? view(first) : first, second);
        };
        this.connection = url instanceof net.Socket ? new Connection(url, false, tell) : connect(String(url), protocols, tell);
    }

    /** @type {(type: string, first: any, second: any) => object} */
    asEvent(type, first, second) {
        const details = type === "message" ? {data: second ? view(first) : host.fromUtf8(first)}
            : type === "close" ? {code: first, reason: String(second)} : {error: first};
        return {type, target: this, ...details};
    }

    /** @type {(type: string, listener: (event: object) => void) => void} */
    addEventListener(type, listener) { this.on(type, (first, second) => listener(this.asEvent(type, first, second))); }

    /** @type {(data: unknown, ...rest: any[]) => void} */
    send(data, ...rest) {
        const callback = rest.find(each => typeof each === "function");
        const error = this.readyState === STATES.OPEN ? undefined : new Error("WebSocket is not open");
        this.connection.send(data, rest[0] && rest[0].binary);
        if (callback) Promise.resolve().then(() => callback(error));
    }

    get readyState() { return this.connection.state; }
    /** @type {(code?: number, reason?: string) => void} */
    close(code, reason) { this.connection.close(code, reason); }
    terminate() { this.connection.socket.destroy(); }
    ping(data = "") { this.connection.write(CODES.ping, toBytes(data)); }
}

class WebSocketServer extends EventEmitter {
    /** @param {{port?: number, server?: any, path?: string}} settings @param {() => void} [callback] */
    constructor(settings, callback) {
        super();
        checkSettings(settings, ["port", "host", "server", "path", "clientTracking", "perMessageDeflate", "maxPayload"]);
        /** @type {Set<WebSocket>} */
        this.clients = new Set();
        this.path = settings.path;
        this.listener = net.createServer((/** @type {import("./net").Socket} */ socket) => this.greet(socket));
        this.listener.on("listening", () => this.emit("listening"));
        const {server} = settings;
        if (!server) this.listener.listen(settings.port, callback);
        else if (server.listening) this.listener.listen(server.port);
        else server.once("listening", () => this.listener.listen(server.port));
    }

    /** @param {import("./net").Socket} socket */
    greet(socket) {
        let received = new Uint8Array(0);
        socket.on("error", () => {}).on("data", (/** @type {Uint8Array} */ bytes) => {
            const head = readHead(received = joinBytes(received, bytes));
            if (!head) return;
            if (this.path && head.first[1].split("?")[0] !== this.path) return void socket.end(writeHead("HTTP/1.1 400 Bad Request", {}));
            const accept = require("./crypto").createHash("sha1").update(head.headers["sec-websocket-key"] + KEY_SUFFIX).digest("base64");
            socket.write(writeHead("HTTP/1.1 101 Switching Protocols", {"upgrade": "websocket", "connection": "Upgrade", "sec-websocket-accept": accept}));
            const client = new WebSocket(socket).on("close", () => this.clients.delete(client));
            this.clients.add(client);
            client.once("open", () => this.emit("connection", client, {url: head.first[1], headers: head.headers, socket}));
            client.connection.open(head.rest);
        });
    }

    /** @param {() => void} [callback] */
    close(callback) { this.listener.close(callback); }
    address() { return this.listener.address(); }
}

require("./crypto");
Object.assign(WebSocket.prototype, STATES);

module.exports = Object.assign(WebSocket, STATES, {WebSocket, WebSocketServer, Server: WebSocketServer});
