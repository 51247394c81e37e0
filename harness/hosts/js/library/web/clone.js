// structuredClone.

/** @type {(value: any, seen: Map<object, unknown>, onInstance?: (instance: object) => void) => any} */
function clone(value, seen, onInstance = () => {}) {
    if (typeof value === "function" || typeof value === "symbol" || value instanceof Promise) {
        throw new (require("./events").DOMException)(`${typeof value} could not be cloned`, "DataCloneError");
    }
    if (typeof value !== "object" || value === null) return value;
    if (seen.has(value)) return seen.get(value);
    if (value instanceof Date) return new Date(value.getTime());
    if (value instanceof RegExp) return new RegExp(value);
    if (value instanceof ArrayBuffer) return value.slice(0);
    if (value instanceof DataView) return new DataView(value.buffer.slice(0), value.byteOffset, value.byteLength);
    if (ArrayBuffer.isView(value)) return new /** @type {any} */ (globalThis)[/** @type {any} */ (value)[Symbol.toStringTag]](value);
    if (value instanceof Error) return Object.assign(new Error(value.message), {name: value.name});
    /** @type {any} */
    const copy = value instanceof Map ? new Map() : value instanceof Set ? new Set() : Array.isArray(value) ? new Array(value.length) : {};
    if (![null, Object.getPrototypeOf(copy)].includes(Object.getPrototypeOf(value))) onInstance(value);
    seen.set(value, copy);
    if (value instanceof Map) value.forEach((each, key) => copy.set(clone(key, seen, onInstance), clone(each, seen, onInstance)));
    else if (value instanceof Set) value.forEach(each => copy.add(clone(each, seen, onInstance)));
    else for (const key of Object.keys(value)) copy[key] = clone(value[key], seen, onInstance);
    return copy;
}

module.exports = {clone};
