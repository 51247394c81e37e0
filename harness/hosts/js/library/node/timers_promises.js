// The module "timers/promises".
const timers = require("../web/timers");

module.exports = {
    /** @type {(afterMs?: number, value?: unknown, settings?: {signal?: import("../web/events").AbortSignal}) => Promise<unknown>} */
    setTimeout: (afterMs, value, {signal} = {}) => new Promise((resolve, reject) => {
        if (signal) signal.throwIfAborted();
        const timeout = timers.setTimeout(resolve, afterMs, value);
        if (!signal) return;
        signal.addEventListener("abort", () => {
            timers.clearTimeout(timeout);
            reject(signal.reason);
        });
    }),
    /** @type {(value?: unknown) => Promise<unknown>} */
    setImmediate: value => new Promise(resolve => void timers.setImmediate(resolve, value)),
};
