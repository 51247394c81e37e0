// Where code is running, and what the reducer kit has changed around it for the moment.
const host = require("host");

const PHASES = {file: 1, setup: 2, node: 4, workload: 8, handler: 16, check: 32, test: 64};
const EFFECTS = {happen: 0, vanish: 1, fail: 2};

const now = {
    clockShiftMs: 0,
    /** @type {(() => number) | undefined} in the place of the node's stream */
    random: undefined,
    /** @type {Map<string, string> | undefined} in the place of the node's store */
    storage: undefined,
    /** Timers that are set never fire, and requests are never answered. */
    isFrozen: false,
    /** @type {((what: string) => void) | undefined} is told when a clock or a random number is read */
    onRead: undefined,
    /** @type {((what: string) => void) | undefined} is told of an effect, which then does not happen */
    onEffect: undefined,
};

/**
 * Says whether to go on with an effect.
 * @param {string} what
 */
function mayAct(what) {
    if (now.onEffect) now.onEffect(what);
    return !now.onEffect;
}

/**
 * @param {string} what
 * @returns {never}
 */
function refuseOutsideHandler(what) {
    return host.api.mistake("%s belongs in a handler. If a module uses it as it loads, load that at the start of its " +
        'node, as in: ao.onStart(() => import("./server.js"))', what);
}

/**
 * Does it now in a handler. From a node's function, it is done at each start.
 * @type {(what: string, action: () => void) => void}
 */
function whenRunning(what, action) {
    const phase = host.phase();
    if (phase === PHASES.handler) action();
    else if (phase === PHASES.node) host.api.onStart(action);
    else refuseOutsideHandler(what);
}

module.exports = {PHASES, EFFECTS, now, mayAct, refuseOutsideHandler, whenRunning};
