// The modules "http" and "https", on the messages of web/exchange.js. Nothing is encrypted.
const {whenRunning} = require("../conditions");
const {lack} = require("../missing");
const exchange = require("../web/exchange");
const {joinBytes} = require("../web/text");
const timers = require("../web/timers");
const {addressOf, portOf} = require("../web/url");
const {from} = require("./buffer");
const EventEmitter = require("./events");

/** @type {(job: () => void) => void} */
const soon = job => void Promise.resolve().then(job);

/** A request or a response that has come whole. As in Node, its body waits until something reads it. */
class IncomingMessage extends EventEmitter {
    /** @param {{headers: Record<string, string>, body?: import("../web/exchange").Body}} message */
    constructor({headers, body}) {
        super();
        this.headers = headers;
        this.chunks = body && body.length ? [body] : [];
        /** @type {string | undefined} */
        this.encoding = undefined;
        this.isFlowing = false;
        this.complete = true;
    }

    /** @param {string | symbol} name @param {(...given: any[]) => unknown} listener */
    on(name, listener) {
        if (name === "data") this.resume();
        return super.on(name, listener);
    }

    takeChunks() {
        return this.chunks.splice(0).map(chunk => this.encoding ? from(chunk).toString(this.encoding) : from(chunk));
    }

    resume() {
        if (this.isFlowing) return this;
        this.isFlowing = true;
        soon(() => {
            for (const chunk of this.takeChunks()) this.emit("data", chunk);
            this.emit("end");
        });
        return this;
    }

    /** @param {string} encoding */
    setEncoding(encoding) { return Object.assign(this, {encoding}); }
    async* [Symbol.asyncIterator]() { yield* this.takeChunks(); }
}
lack("http.IncomingMessage", IncomingMessage.prototype, "pipe read pause");

/** A request or a response that is being written. It leaves whole, at its end. */
class OutgoingMessage extends EventEmitter {
    /** @param {(headers: Record<string, string>, body?: import("../web/exchange").Body) => void} deliver */
    constructor(deliver) {
        super();
        this.deliver = deliver;
        /** @type {Record<string, any>} */
        this.fields = {};
        /** @type {(string | Uint8Array)[]} */
        this.chunks = [];
        this.statusCode = 200;
        this.headersSent = this.writableEnded = false;
    }

    /** @param {string} name @param {unknown} value */
    setHeader(name, value) {
        if (this.headersSent) throw Object.assign(new Error("Cannot set headers after they are sent to the client"), {code: "ERR_HTTP_HEADERS_SENT"});
        this.fields[name.toLowerCase()] = value;
        return this;
    }

    /** @param {string} name */
    getHeader(name) { return this.fields[name.toLowerCase()]; }
    /** @param {string} name */
    hasHeader(name) { return name.toLowerCase() in this.fields; }
    /** @param {string} name */
    removeHeader(name) { delete this.fields[name.toLowerCase()]; }
    getHeaders() { return {...this.fields}; }

    /** @param {number} status @param {...any} rest */
    writeHead(status, ...rest) {
        if (this.headersSent) this.setHeader("", "");
        for (const [name, value] of Object.entries(rest.find(each => typeof each === "object") || {})) this.setHeader(name, value);
        return Object.assign(this, {statusCode: status, headersSent: true});
    }

    /** @param {string | Uint8Array} chunk */
    write(chunk) {
        if (this.writableEnded) soon(() => this.emit("error", new Error("write after end")));
        this.headersSent = true;
        return this.chunks.push(chunk) > 0;
    }

    /** @param {...any} given */
    end(...given) {
        if (typeof given[given.length - 1] === "function") this.once("finish", given.pop());
        if (given[0]) this.write(given[0]);
        if (this.writableEnded) return this;
        this.headersSent = this.writableEnded = true;
        const isText = this.chunks.every(chunk => typeof chunk === "string");
        const body = !this.chunks.length ? undefined : isText ? this.chunks.join("") : joinBytes(...this.chunks.map(chunk => from(chunk)));
        this.deliver(Object.fromEntries(Object.entries(this.fields).map(([name, value]) => [name, String(value)])), body);
        soon(() => ["finish", "close"].forEach(name => this.emit(name)));
        return this;
    }
}
lack("http.OutgoingMessage", OutgoingMessage.prototype, "flushHeaders addTrailers writeContinue");

class Server extends EventEmitter {
    /** @param {...any} given */
    constructor(...given) {
        super();
        this.port = 0;
        this.listening = false;
        const listener = given.find(each => typeof each === "function");
        if (listener) this.on("request", listener);
    }

    /** @param {...any} given */
    listen(...given) {
        const callback = given.find(each => typeof each === "function");
        this.port = Number(typeof given[0] === "object" ? given[0].port : given[0]) || 0;
        if (callback) this.once("listening", callback);
        whenRunning("listen", () => {
            this.listening = true;
            exchange.listeners.set(this.port, (request, sender, respond) => this.answer(request, sender, respond));
            soon(() => this.emit("listening"));
        });
        return this;
    }

    /** @type {import("../web/exchange").Listener} */
    answer(asked, sender, respond) {
        const socket = {remoteAddress: sender, destroy: () => respond("ECONNRESET")};
        const request = Object.assign(new IncomingMessage(asked), {method: asked.method, url: asked.path, httpVersion: "1.1", socket});
        request.headers.host = request.headers.host || String(require("host").api.self());
        /** @type {OutgoingMessage} */
        const response = new OutgoingMessage((headers, body) => respond({status: response.statusCode, headers, body}));
        response.once("close", () => request.emit("close"));
        this.emit("request", request, Object.assign(response, {req: request, socket, destroy: socket.destroy}));
    }

    /** @param {() => void} [callback] */
    close(callback) {
        exchange.listeners.delete(this.port);
        this.listening = false;
        if (callback) this.once("close", callback);
        soon(() => this.emit("close"));
        return this;
    }

    address() { return {address: "0.0.0.0", family: "IPv4", port: this.port}; }
}

/** @type {(...given: any[]) => OutgoingMessage} */
function request(...given) {
    const url = typeof given[0] === "string" || given[0].href ? addressOf(given.shift()) : undefined;
    const settings = {
        method: "GET", hostname: "", host: "localhost", port: 80, path: "/", headers: {},
        ...url && {hostname: url.hostname, port: portOf(url), path: url.pathname + url.search},
        ...typeof given[0] === "object" && given.shift(),
    };
    const failure = new Error("the request failed"); // made here, so that it has the caller's line
    let abandon = () => {};
    /** @type {unknown} */
    let timeout;
    const outgoing = new OutgoingMessage((headers, body) => {
        const asked = {method: settings.method.toUpperCase(), path: settings.path, headers, body};
        abandon = exchange.ask(settings.hostname || settings.host, Number(settings.port), asked, outcome => {
            timers.clearTimeout(timeout);
            if (typeof outcome === "string") outgoing.emit("error", Object.assign(failure, {message: outcome, code: outcome}));
            else outgoing.emit("response", Object.assign(new IncomingMessage(outcome), {statusCode: outcome.status}));
        });
    });
    const client = Object.assign(outgoing, {
        /** @param {number} afterMs @param {() => void} [callback] */
        setTimeout(afterMs, callback) {
            timeout = timers.setTimeout(() => outgoing.emit("timeout"), afterMs);
            return callback ? outgoing.once("timeout", callback) : outgoing;
        },
        /** @param {Error} [error] */
        destroy(error) {
            abandon();
            soon(() => outgoing.emit("error", error || Object.assign(failure, {message: "socket hang up", code: "ECONNRESET"})));
        },
    });
    for (const [name, value] of Object.entries(settings.headers)) client.setHeader(name, value);
    if (settings.timeout) client.setTimeout(settings.timeout);
    return given[0] ? client.once("response", given[0]) : client;
}

module.exports = {
    Server, IncomingMessage, ServerResponse: OutgoingMessage, request,
    createServer: (/** @type {any[]} */ ...given) => new Server(...given),
    get: (/** @type {any[]} */ ...given) => request(...given).end(),
};
