// localStorage is the node's store, and each write is committed at once. sessionStorage is lost in a crash.
const host = require("host");
const {api} = host;
const {PHASES, mayAct, now, refuseOutsideHandler} = require("../conditions");

/** @typedef {{get: (key: string) => unknown, set: (key: string, value?: string) => void, keys: () => string[]}} Keeper */

/** @type {(map: Map<string, string>) => Keeper} */
const inMap = map => ({
    get: key => map.get(key),
    set: (key, value) => void (value === undefined ? map.delete(key) : map.set(key, value)),
    keys: () => [...map.keys()],
});

/** @type {Keeper} */
const inStore = {
    get: key => api.storeGet(key),
    set(key, value) {
        api.storePut(key, value);
        api.commit();
    },
    keys() {
        const keys = [];
        for (let key = api.storeNext(); key !== undefined; key = api.storeNext(key)) keys.push(key);
        return keys;
    },
};

/** Packages look for their debugging switches as they load, and find none. */
function localKeeper() {
    if (now.storage) return inMap(now.storage);
    if (host.phase() & (PHASES.handler | PHASES.check)) return inStore;
    return host.isCallerOwn() ? refuseOutsideHandler("localStorage") : inMap(new Map());
}

/** @type {(name: string, keeper: () => Keeper) => object} */
function makeStorage(name, keeper) {
    /** @type {(key: string, value?: string) => void} */
    const write = (key, value) => mayAct(`${name}.${value === undefined ? "removeItem" : "setItem"}("${key}")`) ? keeper().set(key, value) : undefined;
    const methods = {
        getItem(/** @type {unknown} */ key) {
            const value = keeper().get(String(key));
            return value === undefined ? null : typeof value === "string" ? value : JSON.stringify(value);
        },
        setItem: (/** @type {unknown} */ key, /** @type {unknown} */ value) => write(String(key), String(value)),
        removeItem: (/** @type {unknown} */ key) => write(String(key)),
        clear: () => keeper().keys().forEach(key => write(key)),
        key: (/** @type {number} */ at) => at < keeper().keys().length ? keeper().keys()[at] : null,
        get length() {
            return keeper().keys().length;
        },
    };
    /** @type {(key: string | symbol) => string | undefined} */
    const item = key => typeof key === "string" && methods.getItem(key) !== null ? String(methods.getItem(key)) : undefined;
    return new Proxy({}, {
        get: (target, key) => key in methods ? Reflect.get(methods, key) : item(key),
        has: (target, key) => key in methods || item(key) !== undefined,
        set: (target, key, value) => methods.setItem(key, value) === undefined,
        deleteProperty: (target, key) => methods.removeItem(key) === undefined,
        ownKeys: () => keeper().keys(),
        getOwnPropertyDescriptor: (target, key) => item(key) === undefined ? undefined : {value: item(key), enumerable: true, configurable: true},
    });
}

const session = inMap(new Map());

module.exports = {localStorage: makeStorage("localStorage", localKeeper), sessionStorage: makeStorage("sessionStorage", () => session)};
