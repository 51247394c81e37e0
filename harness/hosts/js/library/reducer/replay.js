// Checks that replaying the log gives the live digest, and does nothing else.
const host = require("host");
const {copy} = host;
const {now} = require("../conditions");
const {App, under} = require("./app");
const {blame, describeDifference, follow} = require("./difference");

/** A replay happens at some later time, on another day. */
const LATER_MS = ((27 * 60 + 17) * 60 + 31) * 1000 + 457;

/** @typedef {{command: unknown, digest: string, course?: import("./difference").Course}} Step */

/** @type {(live: App, log: unknown[]) => App} */
function replay(live, log) {
    const other = new App(live.settings, live.context);
    if (live.settings.replay) {
        other.state = other.settled(live.settings.replay(log, copy(live.context)), "replay");
        return other;
    }
    under({onEffect() {}}, () => other.begin());
    log.forEach(command => other.apply(command, true));
    return other;
}

/**
 * Runs the last command of the log on its own, to see where it goes another way than it did live.
 * @type {(live: App, log: unknown[]) => import("./difference").Course | undefined}
 */
function retrace(live, log) {
    const other = replay(live, copy(log.slice(0, -1)));
    return follow(other, () => other.apply(copy(log[log.length - 1]), true));
}

/**
 * An application with one global state is left as the replay made it, which is as it was if the check holds.
 * @type {(live: App, steps: Step[], digest: string) => boolean}
 */
function checkReplay(live, steps, digest) {
    const {settings} = live;
    const log = copy(live.ownLog() || steps.map(step => step.command));
    const size = log.length;
    let holds = true;
    /** @type {(what: string) => void} */
    function onEffect(what) {
        if (settings.pureReplay === false || !holds) return;
        holds = false;
        host.failAt(host.markOf(), "a replay has no effects", `replaying the log does it again: ${what}`);
    }
    const conditions = {clockShiftMs: now.clockShiftMs + LATER_MS, isFrozen: true, onEffect};
    const other = under(conditions, () => replay(live, log));
    const grown = Math.max(log.length, ...[live, other].map(app => (app.ownLog() || []).length));
    if (holds && grown > size) {
        host.failAt(host.markOf(settings.replay || settings.dispatch || settings.reduce), "a replay does not grow the log", `the log went from ${size} to ${grown} commands`);
    }
    const replayed = other.digest();
    if (!holds || grown > size || replayed === digest) return holds && grown <= size;
    const {course} = steps[steps.length - 1] || {};
    const {mark, note} = blame(course, course && size ? under({...conditions, onEffect() {}}, () => retrace(live, log)) : undefined);
    host.failAt(mark || (steps.length ? 0 : host.markOf(typeof settings.initial === "function" ? settings.initial : undefined)),
        "a replay gives the live digest", `after ${steps.length} command${steps.length === 1 ? "" : "s"}, ${describeDifference(digest, replayed, "in the replay")}` +
        (steps.length ? note : "; the first state must depend on the context alone, and not on Math.random or the clock"));
    return false;
}

module.exports = {checkReplay};
