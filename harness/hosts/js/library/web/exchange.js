// A request and its response are one message each between JavaScript nodes, so every fault of a link strikes them.
const host = require("host");
const {api} = host;
const {now, mayAct} = require("../conditions");
const {beginWait} = require("../waiting");

/** @typedef {string | Uint8Array} Body */
/** @typedef {{method: string, path: string, headers: Record<string, string>, body?: Body}} Asked */
/** @typedef {{status: number, headers: Record<string, string>, body?: Body}} Answered */
/** @typedef {(request: Asked, from: string, respond: (response: Answered | string) => void) => void} Listener */

/** A request that gets no answer fails after so long, as one does under Node. */
const PATIENCE_US = 300e6;

/** @type {Map<number, Listener>} by port; 0 takes those that no other does */
const listeners = new Map();
/** @type {Map<number, (outcome: Answered | string) => void>} */
const pending = new Map();
let count = 0;

/**
 * The outcome is the response, or the code of an error. It gives the function that abandons the request.
 * @type {(hostname: string, port: number, request: Asked, settle: (outcome: Answered | string) => void) => () => void}
 */
function ask(hostname, port, request, settle) {
    if (!mayAct(`${request.method} ${hostname}${request.path}`) || now.isFrozen) return () => {};
    const node = host.nodeAt(hostname);
    if (node === undefined) api.mistake('there is no node "%s"; the host of a request is the name of a node', hostname);
    // A response to an earlier life of this node must not answer a request of this one.
    const id = api.lastStart().count * 1e6 + ++count;
    const endWait = beginWait("WaitOver", PATIENCE_US, () => takeResponse({id, error: "ETIMEDOUT"}));
    pending.set(id, outcome => {
        abandon();
        settle(outcome);
    });
    const hangUp = node ? undefined : require("./http_wire").ask(hostname, port, request, outcome => {
        takeResponse(typeof outcome === "string" ? {id, error: outcome} : {id, ...outcome});
    });
    if (node) api.send(node, "http.request", {...request, port, id});
    function abandon() {
        if (!pending.delete(id)) return;
        endWait();
        if (hangUp) hangUp();
    }
    return abandon;
}

/** @type {(response: {id: number, error?: string}) => void} */
function takeResponse(response) {
    const settle = pending.get(response.id);
    if (settle) settle(response.error || /** @type {any} */ (response));
}

/** @type {(request: Asked & {id: number, port: number}, from: string) => void} */
function takeRequest(request, from) {
    const listener = listeners.get(request.port) || listeners.get(0);
    /** @type {(response: Answered | string) => void} */
    const respond = response => api.send(from, "http.response", {...typeof response === "string" ? {error: response} : response, id: request.id});
    if (listener) listener(request, from, respond);
    else respond("ECONNREFUSED");
}

module.exports = {ask, listeners, takeRequest, takeResponse};
