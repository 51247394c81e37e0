// The module "dgram": UDP on the node's machine.
const host = require("host");
const {mayAct, whenRunning} = require("../conditions");
const {lack} = require("../missing");
const {from, view} = require("./buffer");
const EventEmitter = require("./events");
const {errorOf, open, readAddress, soon} = require("./sockets");

class Socket extends EventEmitter {
    constructor() {
        super();
        this.number = -1;
    }

    opened() {
        if (!open.has(this)) this.number = host.socketOpen(true);
        open.add(this);
        return this.number;
    }

    /** @param {...any} given */
    bind(...given) {
        const {port, host: name, callback} = readAddress(given);
        if (callback) this.once("listening", callback);
        whenRunning("bind", () => {
            const result = host.socketListen(this.opened(), name, port);
            soon(() => result < 0 ? this.emit("error", errorOf("bind", result)) : this.emit("listening"));
        });
        return this;
    }

    /** @param {any} data @param {...any} rest an offset and a length, if any; then a port, a host and a callback */
    send(data, ...rest) {
        const [start, size] = typeof rest[2] === "number" ? rest.splice(0, 2) : [0, Infinity];
        const {port, host: name = "localhost", callback} = readAddress(rest);
        if (!mayAct("a datagram")) return;
        const result = host.socketSend(this.opened(), from(data).subarray(start, start + size), name, port);
        const error = result < 0 ? errorOf("send", result) : null;
        soon(() => callback ? /** @type {Function} */ (callback)(error, result) : error && this.emit("error", error));
    }

    poll() {
        for (let got; open.has(this) && typeof (got = host.socketReceive(this.number)) !== "number";) {
            const {bytes, ...sender} = got;
            this.emit("message", view(bytes), {...sender, size: bytes.length});
        }
    }

    /** @param {() => void} [callback] */
    close(callback) {
        if (callback) this.once("close", callback);
        if (open.delete(this)) host.socketClose(this.number, false);
        soon(() => this.emit("close"));
    }

    address() { return host.socketAddress(this.number, false); }
}
lack("dgram.Socket", Socket.prototype, "connect addMembership setBroadcast");

/** @type {(kind: unknown, listener?: (...given: any[]) => void) => Socket} */
const createSocket = (kind, listener) => listener ? new Socket().on("message", listener) : new Socket();

module.exports = {Socket, createSocket};
