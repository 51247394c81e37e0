// The module "anyorder". Most of it is the host's; anyorder.d.ts describes all of it.
const host = require("host");
const {guard, hint} = require("./missing");
const {Marked, SHAPES} = require("./values");

const ao = /** @type {any} */ (host.api);

Object.assign(ao, require("./waiting").api, {
    AFTER_HEAL: 2 ** 52,
    log: require("./globals").print,
    ms: (/** @type {number} */ count) => Math.round(count * 1e3),
    seconds: (/** @type {number} */ count) => Math.round(count * 1e6),
    fieldVaries: (/** @type {unknown} */ value) => value === undefined ? value : new Marked(SHAPES.varies, value),
    fieldSet: (/** @type {Iterable<unknown>} */ values) => new Marked(SHAPES.set, [...values]),

    /** @type {(value: unknown, decimals: number) => unknown} */
    fieldFloat(value, decimals) {
        if (!Number.isInteger(decimals) || decimals < 0 || decimals > 17) ao.mistake("a float must have 0 to 17 decimals");
        return new Marked(SHAPES.decimals + decimals, value);
    },

    /** @type {(path: string) => string} */
    readFile: path => host.fromUtf8(host.readFile(path)).replace(/^\uFEFF/, ""),

    /** @type {(owner: any, name: string, wrapper: Function) => void} */
    wrap(owner, name, wrapper) {
        if (Object(owner) !== owner || typeof wrapper !== "function") {
            ao.mistake("ao.wrap needs an object, the name of a function in it, and a wrapper");
        }
        const original = owner[name];
        if (typeof original !== "function") ao.mistake('there is no function "%s" to wrap%s', name, hint(name, Object.keys(owner)));
        /** @type {(this: unknown, ...given: unknown[]) => unknown} */
        const wrapped = function (...given) {
            return wrapper.call(this, original.bind(this), ...given);
        };
        if (!Reflect.set(owner, name, wrapped)) {
            ao.mistake('"%s" cannot be replaced, as no export of a module can; wrap a method, or what is passed in', name);
        }
    },

    serve: (/** @type {any} */ answer, /** @type {any} */ settings) => require("./web/fetch").serve(answer, settings),
    scriptOpen: (/** @type {unknown} */ settings) => require("./script").open(settings),
    expectNoFailure: host.expectNoFailure,
});

module.exports = guard("ao", ao, name => `anyorder has no function "${name}"${hint(name, Object.keys(ao))}`);
