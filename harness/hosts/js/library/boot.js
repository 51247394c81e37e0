// The first file that a state runs. It loads the others, and exports what the host calls.
const {host} = module;

/** @type {Map<string, {exports: any}>} */
const loaded = new Map([["host", {exports: host}]]);

/** @type {(folder: string, path: string) => any} */
function loadFrom(folder, path) {
    const name = path.startsWith("../") ? path.slice(3) : path.startsWith("./") ? folder + path.slice(2) : path;
    const known = loaded.get(name);
    if (known) return known.exports;
    const made = {exports: {}};
    const own = name.slice(0, name.lastIndexOf("/") + 1);
    loaded.set(name, made);
    /** @type {Function} */ (host.loadLibrary(name))(made, made.exports, loadFrom.bind(undefined, own));
    return made.exports;
}

/** @type {(name: string) => any} */
const load = name => loadFrom("", name);
/** @type {typeof import("./values")} */
const values = load("values");
/** @type {typeof import("./globals")} */
const globals = load("globals");

Object.assign(exports, values, {
    keysOf: Object.keys,
    runBundle: globals.runBundle,
    enterNode: globals.enterNode,
    explainError: (/** @type {unknown} */ error) => load("missing").explainError(error),
    format: (/** @type {unknown[]} */ ...parts) => load("format").format(...parts),
    describeValue: (/** @type {unknown} */ value) => load("format").describeValue(value),
    refuseEffect: (/** @type {string} */ name) => load("conditions").now.onEffect(name),
    pollSockets: () => load("node/sockets").pollAll(),
    callCopy: (/** @type {unknown[]} */ ...given) => load("script").callCopy(...given),
});
