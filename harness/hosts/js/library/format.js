// Turns values into text for people, as console.log() does.


const MOST_DEPTH = 4;

/** @type {(value: any, depth?: number) => string} */
function inspect(value, depth = 0) {
    if (typeof value === "string") return JSON.stringify(value);
    if (typeof value === "function") return `[Function ${value.name}]`;
    if (typeof value !== "object" || value === null || value instanceof Error || value instanceof RegExp) return String(value);
    if (value instanceof Date) return String(value.toJSON());
    if (depth >= MOST_DEPTH) return "...";
    const show = (/** @type {unknown} */ each) => inspect(each, depth + 1);
    if (value instanceof Map) return `Map {${[...value].map(([key, each]) => `${show(key)} => ${show(each)}`).join(", ")}}`;
    if (value instanceof Set) return `Set {${[...value].map(show).join(", ")}}`;
    if (Array.isArray(value) || value instanceof Uint8Array) return `[${Array.from(value, show).join(", ")}]`;
    return `{${Object.keys(value).map(key => `${key}: ${show(value[key])}`).join(", ")}}`;
}

/** @type {(value: unknown) => string} */
const plainly = value => typeof value === "string" ? value : inspect(value);

/** @type {(...parts: any[]) => string} */
function format(...parts) {
    if (typeof parts[0] === "string" && parts.length > 1) {
        const pattern = parts.shift();
        parts.unshift(pattern.replace(/%[sdifoOjc%]/g, (/** @type {string} */ slot) => {
            if (slot === "%%" || !parts.length) return slot === "%%" ? "%" : slot;
            const part = parts.shift();
            return slot === "%c" ? "" : "sdif".includes(slot[1]) ? plainly(part) : inspect(part);
        }));
    }
    return parts.map(plainly).join(" ");
}

/** @type {(value: unknown) => string} for a message about a wrong argument */
function describeValue(value) {
    if (typeof value === "function") return "a function";
    return typeof value !== "object" || value === null ? inspect(value).slice(0, 60) : Array.isArray(value) ? "a list" : "an object";
}

module.exports = {inspect, format, describeValue};
