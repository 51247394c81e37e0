// setTimeout and its kin, on the node's timers.
const {api} = require("host");
const {now, whenRunning} = require("../conditions");
const {beginWait, clearAlarm, setAlarm} = require("../waiting");

const FRAME_US = 16667;
const LONGEST_MS = 2 ** 31 - 1;

/** @type {Map<number, Timeout>} */
const active = new Map();
let lastId = 0;

/** Node's object, which also serves as a browser's number. */
class Timeout {
    /** @param {string} type @param {Function} action @param {number} afterUs @param {unknown[]} given */
    constructor(type, action, afterUs, given) {
        if (typeof action !== "function") throw new TypeError(`${type} needs a function`);
        this.id = ++lastId;
        /** @type {{begin: () => void, end: () => void}} */
        const hidden = {
            end() {},
            begin: () => {
                if (!active.has(this.id)) return;
                if (type === "setInterval") {
                    const alarm = setAlarm(type, afterUs, () => action(...given), true);
                    hidden.end = () => clearAlarm(alarm);
                    return;
                }
                hidden.end = beginWait("setTimeout", afterUs, () => {
                    active.delete(this.id);
                    action(...given);
                });
            },
        };
        this.control = hidden;
        Object.defineProperty(this, "control", {enumerable: false});
        if (now.isFrozen) return;
        active.set(this.id, this);
        whenRunning(type, hidden.begin);
    }

    refresh() {
        this.control.end();
        active.set(this.id, this);
        if (!now.isFrozen) this.control.begin();
        return this;
    }

    ref() { return this; }
    unref() { return this; }
    hasRef() { return true; }
    valueOf() { return this.id; }
    toJSON() { return this.id; }
}

/** @type {(delayMs: unknown) => number} as in Node, what is out of range is 1 ms */
const delayUs = delayMs => Number(delayMs) >= 1 && Number(delayMs) <= LONGEST_MS ? Math.trunc(Number(delayMs)) * 1000 : 1000;

/** @type {(timeout: unknown) => void} */
function clear(timeout) {
    const found = active.get(Number(timeout));
    if (!found) return;
    active.delete(found.id);
    found.control.end();
}

/** @type {Map<number, (timeMs: number) => void>} */
const frameRequests = new Map();
let frameAlarm = 0;

/** One periodic timer serves all requests, so that a drawing loop lets the run settle. */
function drawFrame() {
    const timeMs = api.monotonicClock() / 1000;
    for (const [id, draw] of [...frameRequests]) {
        if (frameRequests.delete(id)) draw(timeMs);
    }
    if (frameRequests.size) return;
    clearAlarm(frameAlarm);
    frameAlarm = 0;
}

function startFrames() {
    frameAlarm = frameAlarm || setAlarm("animationFrame", FRAME_US, drawFrame, true);
}

/** @type {(draw: (timeMs: number) => void) => number} */
function requestAnimationFrame(draw) {
    if (now.isFrozen) return ++lastId;
    frameRequests.set(++lastId, draw);
    if (!frameAlarm) whenRunning("requestAnimationFrame", startFrames);
    return lastId;
}

/** @typedef {(action: Function, delayMs?: number, ...given: unknown[]) => Timeout} Setter */

module.exports = {
    /** @type {Setter} */
    setTimeout: (action, delayMs, ...given) => new Timeout("setTimeout", action, delayUs(delayMs), given),
    /** @type {Setter} */
    setInterval: (action, delayMs, ...given) => new Timeout("setInterval", action, delayUs(delayMs), given),
    /** @type {(action: Function, ...given: unknown[]) => Timeout} */
    setImmediate: (action, ...given) => new Timeout("setImmediate", action, 1, given),
    clearTimeout: clear,
    clearInterval: clear,
    clearImmediate: clear,
    requestAnimationFrame,
    cancelAnimationFrame: (/** @type {number} */ id) => void frameRequests.delete(id),
};
