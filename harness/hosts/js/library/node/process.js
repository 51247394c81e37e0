// Node's `process`, as far as code that serves requests looks at it.
const {api} = require("host");
const {print} = require("../globals");
const {lack} = require("../missing");
const {performance} = require("../web/clock");
const EventEmitter = require("./events");

const output = {write: (/** @type {unknown} */ text) => print(String(text).replace(/\n$/, "")) === undefined};
const nanoseconds = () => BigInt(Math.round(performance.now() * 1000)) * BigInt(1000);

/** @type {(since?: number[]) => number[]} */
function hrtime(since = [0, 0]) {
    const passed = Number(nanoseconds()) - since[0] * 1e9 - since[1];
    return [Math.floor(passed / 1e9), passed % 1e9];
}

const process = Object.assign(new EventEmitter(), {
    env: {},
    argv: ["node"],
    pid: 1,
    platform: "linux",
    version: "v20.0.0",
    versions: {},
    stdout: output,
    stderr: output,
    emitWarning: print,
    cwd: () => "/",
    uptime: () => performance.now() / 1000,
    hrtime: Object.assign(hrtime, {bigint: nanoseconds}),
    nextTick: (/** @type {Function} */ job, /** @type {unknown[]} */ ...given) => void Promise.resolve().then(() => job(...given)),

    exit(status = 0) {
        if (status) api.assert(false, "process.exit", "the process exited with status %d", status);
        api.stopNode();
    },
});
lack("process", process, "stdin kill chdir memoryUsage cpuUsage dlopen");

module.exports = process;
