// What objects that are not plain stand for, in payloads and in fields.
const {api, canonical, fromHex, toHex} = require("host");

/** As in api/fields.c and api/encoding.h. */
const SHAPES = {same: 0, varies: 1, set: 2, decimals: 3};
const ENCODINGS = {strict: 0, data: 1, canonical: 2};

/** A value in fields, with how it counts in the digest. */
class Marked {
    /** @param {number} shape @param {unknown} value */
    constructor(shape, value) {
        this.shape = shape;
        this.value = value;
    }
}

/** @type {(view: ArrayBufferView | ArrayBuffer) => Uint8Array} */
const bytesOf = view => ArrayBuffer.isView(view) ? new Uint8Array(view.buffer, view.byteOffset, view.byteLength) : new Uint8Array(view);

/** @type {(items: Iterable<unknown>) => unknown[]} */
const inOrder = items => [...items].map(item => ({text: canonical(item), item})).sort((a, b) => a.text < b.text ? -1 : 1).map(each => each.item);

/** @type {(object: any) => unknown} */
const plainOf = object => typeof object.toJSON === "function" ? object.toJSON() : {...object};

/** @type {(object: any) => unknown} the same for a digest, which must not pass over what it cannot see */
function visibleOf(object) {
    if (typeof object.toJSON === "function" || Object.keys(object).length) return plainOf(object);
    return api.mistake("a %s shows no data, so nothing of it would be compared; give it a toJSON method, or leave it out",
        object.constructor ? object.constructor.name : "value");
}

/** @type {(object: any, encoding: number) => [string | undefined, unknown]} its kind, if it needs one, and its content */
function tagOf(object, encoding) {
    if (ArrayBuffer.isView(object) || object instanceof ArrayBuffer) return [Reflect.get(object, Symbol.toStringTag), toHex(bytesOf(object))];
    if (object instanceof Marked) return [undefined, object.value];
    if (object instanceof Map || object instanceof Set) {
        return [object[Symbol.toStringTag], encoding === ENCODINGS.canonical ? inOrder(object) : [...object]];
    }
    if (object instanceof Date) return ["Date", object.getTime()];
    if (object instanceof RegExp) return ["RegExp", [object.source, object.flags]];
    if (object instanceof Error) return ["Error", {...object, name: object.name, message: object.message}];
    if (object instanceof Promise && encoding === ENCODINGS.strict) api.mistake("a promise cannot be sent or stored; await it");
    return [undefined, encoding === ENCODINGS.canonical ? visibleOf(object) : plainOf(object)];
}

/** @type {Record<string, (content: any) => unknown>} */
const makers = {
    Map: entries => new Map(entries),
    Set: members => new Set(members),
    Date: time => new Date(time),
    RegExp: ([source, flags]) => new RegExp(source, flags),
    Error: members => Object.assign(new Error(members.message), members),
    Object: Object.fromEntries,
    Number,
    BigInt,
    Uint8Array: fromHex,
    ArrayBuffer: text => fromHex(text).buffer,
    undefined: () => undefined,
};

/** @type {(value: any) => unknown} turns the tags in parsed JSON into what they stand for */
function revive(value) {
    if (typeof value !== "object" || value === null) return value;
    if (value.$ !== undefined) {
        return makers[value.$] ? makers[value.$](revive(value.v)) : new (Reflect.get(globalThis, value.$))(fromHex(value.v).buffer);
    }
    for (const key in value) {
        if (typeof value[key] === "object") value[key] = revive(value[key]);
    }
    return value;
}

/** @type {(object: any) => [number, unknown]} */
function shapeOf(object) {
    if (object instanceof Marked) return [object.shape, object.value];
    if (object instanceof Set) return [SHAPES.set, [...object]];
    if (object instanceof Map) {
        const map = Object.create(null);
        for (const [key, value] of object) {
            // A string that spells another key of the map is quoted.
            map[typeof key === "string" && !(key === String(Number(key)) && object.has(Number(key))) ? key : canonical(key)] = value;
        }
        return [SHAPES.same, map];
    }
    if (object instanceof ArrayBuffer || object instanceof Uint8Array) return [SHAPES.same, toHex(bytesOf(object))];
    return [SHAPES.same, object instanceof Error || object instanceof RegExp ? String(object) : visibleOf(object)];
}

/** @type {(value: unknown) => unknown[] | undefined} */
const membersOf = value => Array.isArray(value) ? value : value instanceof Set ? [...value] : undefined;

module.exports = {SHAPES, Marked, bytesOf, tagOf, revive, shapeOf, membersOf};
