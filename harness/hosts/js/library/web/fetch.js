// fetch and its classes, and ao.serve, which answers it.
const host = require("host");
const {whenRunning} = require("../conditions");
const {checkSettings, lack} = require("../missing");
const {bytesOf} = require("../values");
const exchange = require("./exchange");
const {URL, URLSearchParams, addressOf, portOf} = require("./url");

class Headers {
    /** @param {any} [given] */
    constructor(given) {
        /** @type {Record<string, string>} */
        this.all = Object.create(null);
        if (given instanceof Headers) Object.assign(this.all, given.all);
        else if (given && given[Symbol.iterator]) for (const [name, value] of given) this.append(name, value);
        else for (const name in given) this.all[name.toLowerCase()] = String(given[name]);
    }

    /** @type {(name: string) => boolean} */
    has(name) { return name.toLowerCase() in this.all; }
    /** @type {(name: string) => string | null} */
    get(name) { return this.has(name) ? this.all[name.toLowerCase()] : null; }
    /** @type {(name: string, value: unknown) => void} */
    set(name, value) { this.all[name.toLowerCase()] = String(value); }
    /** @type {(name: string, value: unknown) => void} */
    append(name, value) { this.set(name, this.has(name) ? `${this.get(name)}, ${value}` : value); }
    /** @type {(name: string) => void} */
    delete(name) { delete this.all[name.toLowerCase()]; }
    /** @type {(visit: (value: string, name: string) => void) => void} */
    forEach(visit) { for (const [name, value] of this) visit(value, name); }
    keys() { return Object.keys(this.all).sort().values(); }
    values() { return [...this.keys()].map(name => this.all[name]).values(); }
    entries() { return [...this.keys()].map(name => [name, this.all[name]]).values(); }
    [Symbol.iterator]() { return this.entries(); }
}

/** What requests and responses share. */
class Message {
    /** @param {any} body @param {any} headers */
    constructor(body, headers) {
        const isBinary = body instanceof ArrayBuffer || ArrayBuffer.isView(body);
        this.headers = new Headers(headers);
        this.bodyUsed = false;
        /** @type {import("./exchange").Body | undefined} */
        this.content = body === undefined || body === null ? undefined : isBinary ? bytesOf(body).slice() : String(body);
        if (typeof this.content !== "string" || this.headers.has("content-type")) return;
        this.headers.set("content-type", `${body instanceof URLSearchParams ? "application/x-www-form-urlencoded" : "text/plain"};charset=UTF-8`);
    }

    take() {
        if (this.bodyUsed) throw new TypeError("Body is unusable: Body has already been read");
        this.bodyUsed = this.content !== undefined;
        return this.content || "";
    }

    async text() {
        const content = this.take();
        return typeof content === "string" ? content : host.fromUtf8(content);
    }

    async bytes() { return require("./text").toBytes(this.take()).slice(); }
    async arrayBuffer() { return (await this.bytes()).buffer; }
    async json() { return JSON.parse(await this.text()); }
    clone() { return Object.assign(Object.create(Object.getPrototypeOf(this)), this, {headers: new Headers(this.headers)}); }
}
lack("the message of a fetch", Message.prototype, "body blob formData");

class Request extends Message {
    /** @param {any} input @param {any} [given] */
    constructor(input, given) {
        const settings = input instanceof Request ? {...input, body: input.content, ...given} : given || {};
        super(settings.body, settings.headers);
        this.url = input instanceof Request ? String(input.url) : String(input);
        this.method = String(settings.method || "GET").toUpperCase();
        /** @type {import("./events").AbortSignal | undefined} */
        this.signal = settings.signal;
        this.redirect = String(settings.redirect || "follow");
        if (this.content !== undefined && /^(GET|HEAD)$/.test(this.method)) throw new TypeError("Request with GET/HEAD method cannot have body.");
    }
}

class Response extends Message {
    /** @param {any} body @param {{status?: number, statusText?: string, headers?: any}} settings */
    constructor(body = undefined, {status = 200, statusText = "", headers} = {}) {
        super(body, headers);
        this.status = status;
        this.statusText = statusText;
        this.url = "";
    }

    get ok() { return this.status >= 200 && this.status < 300; }

    /** @param {unknown} url */
    static redirect(url, status = 302) { return new Response(null, {status, headers: {location: url}}); }

    /** @type {(value: unknown, settings?: any) => Response} */
    static json(value, settings = {}) {
        const headers = new Headers(settings.headers);
        if (!headers.has("content-type")) headers.set("content-type", "application/json");
        return new Response(JSON.stringify(value), {...settings, headers});
    }
}

const MOST_REDIRECTS = 20;

/** @type {(request: Request, failure: TypeError, redirects: number) => Promise<Response>} */
function send(request, failure, redirects) {
    return new Promise((resolve, reject) => {
        const {method, headers, content, signal, redirect} = request;
        const address = addressOf(request.url);
        /** @type {(code: string) => void} */
        const fail = code => reject(Object.assign(failure, {cause: Object.assign(new Error(`${code} ${address.host}`), {code})}));
        if (signal) signal.throwIfAborted();
        const asked = {method, path: address.pathname + address.search, headers: headers.all, body: content};
        const abandon = exchange.ask(address.hostname, portOf(address), asked, outcome => {
            if (typeof outcome === "string") return fail(outcome);
            const {status, headers: {location}} = outcome;
            if (!location || redirect === "manual" || ![301, 302, 303, 307, 308].includes(status)) {
                return resolve(Object.assign(new Response(outcome.body, outcome), {url: address.href, redirected: redirects > 0}));
            }
            if (redirect === "error" || redirects === MOST_REDIRECTS) return fail("unexpected redirect");
            const asGet = status === 303 || (status < 303 && method === "POST") ? {method: "GET", body: undefined} : {};
            resolve(send(Object.assign(new Request(request, asGet), {url: new URL(location, address).href}), failure, redirects + 1));
        });
        if (!signal) return;
        signal.addEventListener("abort", () => {
            abandon();
            reject(signal.reason);
        });
    });
}

/** @type {(input: any, given?: any) => Promise<Response>} */
function fetch(input, given) {
    try {
        return send(new Request(input, given), new TypeError("fetch failed"), 0); // made here, so that it has the caller's line
    } catch (error) {
        return Promise.reject(error);
    }
}

/** @type {(answer: (request: Request, from: string) => any, settings?: {port?: number}) => void} */
function serve(answer, settings = {}) {
    if (typeof answer !== "function") host.api.mistake("ao.serve needs a function from a Request to a Response");
    checkSettings(settings, ["port"]);
    whenRunning("ao.serve", () => exchange.listeners.set(settings.port || 0, async ({method, path, headers, body}, from, respond) => {
        const response = await answer(new Request(`http://${host.api.self()}${path}`, {method, headers, body}), from);
        if (!(response instanceof Response)) {
            host.api.mistake("the function of ao.serve, at %s, must give a Response, not %o", host.nameMark(host.markOf(answer)), response);
        }
        respond({status: response.status, headers: response.headers.all, body: response.content});
    }));
}

module.exports = {Headers, Request, Response, fetch, serve};
