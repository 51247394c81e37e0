// structuredClone.

/** @type {(value: any, seen: Map<object, unknown>) => any} */
function clone(value, seen) {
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
    seen.set(value, copy);
    if (value instanceof Map) value.forEach((each, key) => copy.set(clone(key, seen), clone(each, seen)));
    else if (value instanceof Set) value.forEach(each => copy.add(clone(each, seen)));
    else for (const key of Object.keys(value)) copy[key] = clone(value[key], seen);
    return copy;
}

module.exports = {clone};
