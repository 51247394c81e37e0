// Lets code wait for a later handler or for a timer, and tells the core where it waits.
const host = require("host");
const {api} = host;

/** @type {Map<number, () => void>} by the id of the node's timer */
const alarms = new Map();

/** @type {(type: string, afterUs: number, action: () => void, periodic?: boolean) => number} */
function setAlarm(type, afterUs, action, periodic = false) {
    const id = api.timerSet(type, afterUs, periodic ? {periodic} : undefined);
    alarms.set(id, action);
    return id;
}

/** @type {(id: number) => void} */
function clearAlarm(id) {
    if (alarms.delete(id)) api.timerCancel({id});
}

/** @type {(id: number) => void} */
function fire(id) {
    const action = alarms.get(id);
    if (action) action();
}

/**
 * Begins a wait, and gives the function that ends it.
 * @type {(type: string, timeoutUs: number | undefined, onTimeout: () => void) => () => void}
 */
function beginWait(type, timeoutUs, onTimeout) {
    let task = host.beginWait(timeoutUs !== undefined);
    const alarm = timeoutUs === undefined ? 0 : setAlarm(type, timeoutUs, () => {
        alarms.delete(alarm);
        end();
        onTimeout();
    });
    function end() {
        if (task) host.endWait(task);
        task = 0;
        clearAlarm(alarm);
    }
    return end;
}

/** @type {Map<unknown, (value: unknown) => void>} */
const waiting = new Map();

/** @type {(key: unknown, timeoutUs?: number) => Promise<unknown>} */
function wait(key, timeoutUs) {
    const isSleep = key === undefined || key === null;
    if (host.phase() !== require("./conditions").PHASES.handler) api.mistake("ao.wait belongs in a handler");
    if (isSleep && timeoutUs === undefined) api.mistake("ao.wait needs a key, a timeout or both");
    if (timeoutUs !== undefined && !Number.isInteger(timeoutUs)) api.mistake("ao.wait needs whole microseconds, not %o", timeoutUs);
    if (waiting.has(key)) api.mistake("another handler is already waiting for %s", key);
    return new Promise(resolve => {
        const own = isSleep ? resolve : key;
        const end = beginWait("WaitOver", timeoutUs, () => wake(own, undefined));
        waiting.set(own, value => {
            end();
            resolve(value);
        });
    });
}

/** @type {(key: unknown, value: unknown) => boolean} */
function wake(key, value) {
    const resume = waiting.get(key);
    waiting.delete(key);
    if (resume) resume(value);
    return resume !== undefined;
}

module.exports = {setAlarm, clearAlarm, fire, beginWait, api: {wait, wake}};
