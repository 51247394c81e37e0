// The module "net": TCP on the node's machine.
const host = require("host");
const {PHASES, mayAct, now, refuseOutsideHandler, whenRunning} = require("../conditions");
const {lack} = require("../missing");
const {TextDecoder, joinBytes} = require("../web/text");
const timers = require("../web/timers");
const {from, view} = require("./buffer");
const EventEmitter = require("./events");
const {AGAIN, errorOf, open, readAddress, soon} = require("./sockets");

class Socket extends EventEmitter {
    constructor({allowHalfOpen = false} = {}) {
        super();
        this.allowHalfOpen = allowHalfOpen;
        this.number = -1;
        /** @type {{host: string, port: number} | undefined} while it connects */
        this.target = undefined;
        this.unsent = new Uint8Array(0);
        /** @type {((bytes: Uint8Array) => string) | undefined} */
        this.decode = undefined;
        /** @type {ReturnType<typeof timers.setTimeout> | undefined} */
        this.idle = undefined;
        this.destroyed = this.writableEnded = this.readableEnded = this.isShut = this.isPaused = this.needsDrain = false;
    }

    get connecting() { return this.target !== undefined; }
    get writable() { return !this.destroyed && !this.writableEnded; }

    /** @param {...any} given */
    connect(...given) {
        const {port, host: name = "localhost", callback} = readAddress(given);
        if (callback) this.once("connect", callback);
        if (!mayAct(`a connection to ${name}`) || now.isFrozen) return this;
        if (host.phase() !== PHASES.handler) refuseOutsideHandler("a connection");
        if (host.nodeAt(name) === undefined) host.api.mistake('there is no node "%s"; a host is the name of a node', name);
        this.target = {host: name, port};
        this.adopt(host.socketOpen(false));
        soon(() => this.poll());
        return this;
    }

    /** @param {number} number */
    adopt(number) {
        this.number = number;
        open.add(this);
        if (this.target) return this;
        const [own, peer] = [false, true].map(ofPeer => host.socketAddress(number, ofPeer));
        return Object.assign(this, {localAddress: own.address, localPort: own.port, remoteAddress: peer.address, remotePort: peer.port});
    }

    poll() {
        if (this.target && !this.destroyed) {
            const result = host.socketConnect(this.number, this.target.host, this.target.port);
            if (result < 0) return void (result === AGAIN || this.destroy(errorOf("connect", result)));
            this.target = undefined;
            this.adopt(this.number).emit("connect");
            this.emit("ready");
        }
        this.flush();
        while (open.has(this) && !this.readableEnded && !this.isPaused && this.readMore()) continue;
    }

    readMore() {
        const result = host.socketReceive(this.number);
        if (result === AGAIN) return false;
        if (this.idle) this.idle.refresh();
        if (typeof result !== "number") {
            this.emit("data", this.decode ? this.decode(result.bytes) : view(result.bytes));
        } else if (result < 0) {
            this.destroy(errorOf("read", result));
        } else {
            this.readableEnded = true;
            this.emit("end");
            if (this.allowHalfOpen) this.flush();
            else this.end();
        }
        return true;
    }

    flush() {
        if (!open.has(this) || this.target) return;
        while (this.unsent.length) {
            const sent = host.socketSend(this.number, this.unsent);
            if (sent < 0) return void (sent === AGAIN ? this.needsDrain = true : this.destroy(errorOf("write", sent)));
            this.unsent = this.unsent.subarray(sent);
        }
        if (this.needsDrain) soon(() => this.emit("drain"));
        this.needsDrain = false;
        if (this.writableEnded && !this.isShut) {
            this.isShut = true;
            host.socketShutDown(this.number);
            soon(() => this.emit("finish"));
        }
        if (this.isShut && this.readableEnded) this.destroy();
    }

    /** @type {(data: any, ...rest: any[]) => boolean} */
    write(data, ...rest) {
        const callback = rest.find(each => typeof each === "function");
        const error = this.writable ? undefined : Object.assign(new Error("write after end"), {code: "ERR_STREAM_WRITE_AFTER_END"});
        if (callback) soon(() => callback(error));
        if (error) this.destroy(error);
        if (error || !mayAct("a write to a socket")) return false;
        this.unsent = joinBytes(this.unsent, from(data, typeof rest[0] === "string" ? rest[0] : undefined));
        if (this.idle) this.idle.refresh();
        this.flush();
        return !this.needsDrain;
    }

    /** @param {...any} given */
    end(...given) {
        if (typeof given[given.length - 1] === "function") this.once("finish", given.pop());
        if (given[0] !== undefined) this.write(given[0], given[1]);
        this.writableEnded = true;
        this.flush();
        return this;
    }

    /** @param {Error} [error] */
    destroy(error, resets = false) {
        if (this.destroyed) return this;
        this.destroyed = true;
        timers.clearTimeout(this.idle);
        if (open.delete(this)) host.socketClose(this.number, resets);
        soon(() => {
            if (error) this.emit("error", error);
            this.emit("close", Boolean(error));
        });
        return this;
    }

    /** @param {string} encoding */
    setEncoding(encoding = "utf8") {
        const decoder = new TextDecoder("utf-8", {ignoreBOM: true});
        this.decode = bytes => /^utf-?8$/i.test(encoding) ? decoder.decode(bytes, {stream: true}) : view(bytes).toString(encoding);
        return this;
    }

    /** @param {number} idleMs @param {() => void} [callback] */
    setTimeout(idleMs, callback) {
        timers.clearTimeout(this.idle);
        this.idle = idleMs && !this.destroyed ? timers.setTimeout(() => this.emit("timeout"), idleMs) : undefined;
        return callback ? this.once("timeout", callback) : this;
    }

    setKeepAlive(isOn = false, afterMs = 0) {
        if (open.has(this)) host.socketKeepAlive(this.number, isOn, Math.trunc(afterMs) * 1000);
        return this;
    }

    resume() {
        this.isPaused = false;
        soon(() => this.poll());
        return this;
    }

    pause() { return Object.assign(this, {isPaused: true}); }
    resetAndDestroy() { return this.destroy(undefined, true); }
    address() { return open.has(this) ? host.socketAddress(this.number, false) : {}; }
    setNoDelay() { return this; }
    ref() { return this; }
    unref() { return this; }
}
lack("net.Socket", Socket.prototype, "pipe read unshift cork uncork");

class Server extends EventEmitter {
    /** @param {...any} given */
    constructor(...given) {
        super();
        this.settings = typeof given[0] === "object" ? given.shift() : {};
        this.number = -1;
        if (given[0]) this.on("connection", given[0]);
    }

    get listening() { return open.has(this); }

    /** @param {...any} given */
    listen(...given) {
        const {port, host: name, callback} = readAddress(given);
        if (callback) this.once("listening", callback);
        whenRunning("listen", () => {
            const result = host.socketListen(this.number = host.socketOpen(false), name, port);
            const error = result < 0 ? errorOf("listen", result) : undefined;
            if (!error) open.add(this);
            soon(() => error ? this.emit("error", error) : this.emit("listening"));
        });
        return this;
    }

    poll() {
        for (let number; open.has(this) && (number = host.socketAccept(this.number)) >= 0;) {
            const socket = new Socket(this.settings).adopt(number);
            this.emit("connection", socket);
            socket.poll();
        }
    }

    /** @param {() => void} [callback] */
    close(callback) {
        if (callback) this.once("close", callback);
        if (open.delete(this)) host.socketClose(this.number, false);
        soon(() => this.emit("close"));
        return this;
    }

    address() { return open.has(this) ? host.socketAddress(this.number, false) : null; }
    ref() { return this; }
    unref() { return this; }
}

/** @type {(...given: any[]) => Socket} */
const connect = (...given) => new Socket(readAddress(given).settings).connect(...given);

module.exports = {Socket, Server, connect, createConnection: connect, createServer: (/** @type {any[]} */ ...given) => new Server(...given)};
