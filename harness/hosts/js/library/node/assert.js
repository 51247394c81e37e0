// The module "assert". Deep comparisons go by content alone, and all are strict.
const {inspect} = require("../format");
const {lack} = require("../missing");
const {canonical} = require("host");

class AssertionError extends Error {
    get name() { return "AssertionError"; }
}

/** @type {(holds: unknown, message?: string | Error) => void} */
function ok(holds, message = "the assertion does not hold") {
    if (!holds) throw message instanceof Error ? message : new AssertionError(message);
}

/** @type {(isSame: (first: any, second: any) => boolean, wanted: boolean) => (actual: unknown, expected: unknown, message?: string) => void} */
const comparing = (isSame, wanted) => (actual, expected, message) => {
    if (isSame(actual, expected) !== wanted) ok(false, message || `${inspect(actual)} is ${wanted ? "not " : ""}${inspect(expected)}`);
};

/** @type {(first: unknown, second: unknown) => boolean} */
const haveSameContent = (first, second) => canonical(first) === canonical(second);
/** @type {(first: unknown, second: unknown) => boolean} */
const areAlike = (first, second) => first == second; // eslint-disable-line eqeqeq

module.exports = Object.assign(ok, {
    AssertionError, ok, strict: ok,
    fail: (/** @type {string} */ message) => ok(false, message),
    equal: comparing(areAlike, true), notEqual: comparing(areAlike, false),
    strictEqual: comparing(Object.is, true), notStrictEqual: comparing(Object.is, false),
    deepEqual: comparing(haveSameContent, true), deepStrictEqual: comparing(haveSameContent, true),
    notDeepEqual: comparing(haveSameContent, false), notDeepStrictEqual: comparing(haveSameContent, false),
});
lack("assert", ok, "throws rejects doesNotThrow match ifError");
