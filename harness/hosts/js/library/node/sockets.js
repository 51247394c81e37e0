// The sockets that are open, which are all looked at whenever the network may have changed one.
const host = require("host");

const AGAIN = -11;
const CODES = /** @type {Record<number, string>} */ ({
    2: "ENOTFOUND", 22: "EINVAL", 32: "EPIPE", 90: "EMSGSIZE", 98: "EADDRINUSE", 99: "EADDRNOTAVAIL", 103: "ECONNABORTED",
    104: "ECONNRESET", 107: "ENOTCONN", 110: "ETIMEDOUT", 111: "ECONNREFUSED",
});

/** @type {Set<{poll: () => void}>} */
const open = new Set();

function pollAll() {
    for (const each of [...open]) {
        if (open.has(each)) each.poll();
    }
}

/** @type {(call: string, result: number) => Error} */
function errorOf(call, result) {
    const code = CODES[-result] || `errno ${-result}`;
    return Object.assign(new Error(`${call} ${code}`), {code, errno: result, syscall: call});
}

/** @type {(job: () => void) => void} Node tells of nothing from inside the call that caused it */
const soon = job => void Promise.resolve().then(job);

/** @type {(given: any[]) => {port: number, host?: string, callback?: () => void, settings: any}} reads connect() or listen() */
function readAddress(given) {
    const settings = typeof given[0] === "object" ? given[0] : {port: given[0], host: given.slice(1).find(each => typeof each === "string")};
    const port = typeof settings.port === "function" ? 0 : Number(settings.port || 0);
    if (settings.path || Number.isNaN(port)) host.api.mistake("a socket with a path is not simulated in JavaScript; give it a port");
    const name = /^(0\.0\.0\.0|::)$/.test(settings.host) ? undefined : settings.host || settings.address;
    return {port, host: name, callback: given.find(each => typeof each === "function"), settings};
}

host.useSockets();

module.exports = {AGAIN, open, pollAll, errorOf, soon, readAddress};
