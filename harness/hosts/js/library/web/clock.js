// Date, performance and Math.random, on the node's clocks and streams.
const host = require("host");
const {api} = host;
const {PHASES, now} = require("../conditions");

/** @type {(what: string, clock: () => number) => number} */
function readMs(what, clock) {
    if (now.onRead) now.onRead(what);
    return clock() / 1000 + now.clockShiftMs;
}

const RealDate = Date;
const dateNow = () => Math.floor(readMs("Date.now()", api.wallClock));

/** @type {(...given: unknown[]) => unknown} */
const SimulatedDate = function Date(...given) {
    if (!new.target) return String(new RealDate(dateNow()));
    return Reflect.construct(RealDate, given.length ? given : [dateNow()], new.target);
};
Object.assign(SimulatedDate, {prototype: RealDate.prototype, now: dateNow, parse: RealDate.parse, UTC: RealDate.UTC});
RealDate.prototype.constructor = SimulatedDate;

const performance = {
    now: () => readMs("performance.now()", api.monotonicClock),
    timeOrigin: api.wallClock() / 1000,
    mark() {},
    measure() {},
};

/**
 * Numbers from 0 up to 1 that the seed fixes: a Weyl sequence through MurmurHash3's finalizer.
 * @type {(seed: number | string) => () => number}
 */
function seededRandom(seed) {
    let state = [...String(seed)].reduce((sum, letter) => Math.imul(sum, 16777619) ^ letter.charCodeAt(0), 1);
    return () => {
        let mixed = state = (state + 0x9e3779b9) | 0;
        mixed = Math.imul(mixed ^ mixed >>> 16, 0x85ebca6b);
        mixed = Math.imul(mixed ^ mixed >>> 13, 0xc2b2ae35);
        return ((mixed ^ mixed >>> 16) >>> 0) / 2 ** 32;
    };
}

let whileLoading = seededRandom(0);

/** @type {(stream: string) => number} */
function random(stream) {
    if (now.onRead) now.onRead(`${stream}()`);
    if (now.random) return now.random();
    return host.phase() & (PHASES.handler | PHASES.workload) ? api.random(stream, 0) / 2 ** 53 : whileLoading();
}

/** @type {(node: string) => void} so that nodes do not all make the same ids as they load */
function seedLoading(node) {
    whileLoading = seededRandom(node);
}

Math.random = () => random("Math.random");
Object.defineProperty(globalThis, "Date", {value: SimulatedDate});
Object.defineProperty(globalThis, "performance", {value: performance, writable: true, configurable: true});

module.exports = {performance, random, seededRandom, seedLoading};
