// What takes all drawing and sound: it can be called, made, read and written, and does nothing. As a number it is 0, as
// text it is empty, and as a list it has no items.

/** @type {Record<string | symbol, unknown>} */
const PLAIN_ANSWERS = Object.assign(Object.create(null), {
    [Symbol.toPrimitive]: (/** @type {string} */ hint) => hint === "string" ? "" : 0,
    [Symbol.iterator]: () => [].values(),
    toJSON: () => undefined,
    length: 0,
});

/** @type {any} */
const absorber = new Proxy(function () {}, {
    // Its `then` settles at once, so that code which awaits a sound or an image goes on.
    get: (target, key) => key in PLAIN_ANSWERS ? PLAIN_ANSWERS[key] : key === "then" ? settle : typeof key === "symbol" ? undefined : key === "prototype" ? target.prototype : absorber,
    set: () => true,
    apply: () => absorber,
    construct: () => absorber,
});

/** @type {(resolve?: () => void) => unknown} */
function settle(resolve) {
    if (typeof resolve === "function") Promise.resolve().then(() => resolve());
    return absorber;
}

/** @type {(key: string | symbol) => boolean} handlers and the code's own properties must start undefined */
const staysUndefined = key => typeof key === "symbol" || /^(on[a-z]|_|\$|then$|toJSON$)/.test(key);

/** The prototype of an object that keeps what it is given, and absorbs all else. */
const absorbing = new Proxy({}, {get: (target, key) => key in target ? Reflect.get(target, key) : staysUndefined(key) ? undefined : absorber});

/** @type {(members: object) => any} */
const withAbsorbing = members => Object.setPrototypeOf(members, absorbing);

module.exports = {absorber, absorbing, withAbsorbing};
