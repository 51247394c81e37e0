// The module "util".
const {format, inspect} = require("../format");
const {canonical} = require("host");
const {TextDecoder, TextEncoder} = require("../web/text");

/** @type {(action: Function) => Function} */
function promisify(action) {
    if (action === require("../web/timers").setTimeout) return require("./timers_promises").setTimeout;
    return /** @this {unknown} */ function (/** @type {unknown[]} */ ...given) {
        return new Promise((resolve, reject) => {
            action.call(this, ...given, (/** @type {unknown} */ error, /** @type {unknown} */ value) => error ? reject(error) : resolve(value));
        });
    };
}

module.exports = {
    format, promisify, TextDecoder, TextEncoder,
    inspect: Object.assign((/** @type {unknown} */ value) => inspect(value), {custom: Symbol.for("nodejs.util.inspect.custom")}),
    inherits: (/** @type {Function} */ child, /** @type {Function} */ parent) => void Object.setPrototypeOf(child.prototype, parent.prototype),
    deprecate: (/** @type {Function} */ action) => action,
    debuglog: () => () => {},
    isDeepStrictEqual: (/** @type {unknown} */ first, /** @type {unknown} */ second) => canonical(first) === canonical(second),
};
