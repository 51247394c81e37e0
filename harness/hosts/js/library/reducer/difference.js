// Says where two digests differ, and which line made them differ.
const host = require("host");
const {now} = require("../conditions");

/**
 * What one command did: each statement that ran, each after which the digest was another, and what it read outside.
 * @typedef {{marks: number[], changes: [number, string][], reads: string[]}} Course
 */

/** A longer command is explained by its start alone. The verdict does not depend on it. */
const MOST_WATCHED = 5000;

/**
 * Only a run with a trace pays for the course.
 * @type {(app: import("./app").App, work: () => void) => Course | undefined}
 */
function follow(app, work) {
    if (!host.isTracing()) return void work();
    /** @type {Course} */
    const course = {marks: [], changes: [], reads: []};
    let last = app.digest();
    /** @type {(mark: number) => void} */
    function watcher(mark) {
        if (course.marks.length > MOST_WATCHED) return;
        host.watch(undefined);
        const digest = digestSoFar(app) || last;
        if (digest !== last) course.changes.push([course.marks[course.marks.length - 1], last = digest]);
        if (mark) host.watch(course.marks.push(mark) ? watcher : undefined);
    }
    now.onRead = what => void (host.isCallerOwn() && course.reads.push(`${what} at ${host.nameMark(host.markOf())}`));
    host.watch(watcher);
    try {
        work();
        watcher(0);
    } finally {
        host.watch(now.onRead = undefined);
    }
    return course;
}

/** @type {(app: import("./app").App) => string | undefined} in the middle of a command it may have none */
function digestSoFar(app) {
    try {
        return host.canonical(app.view());
    } catch (error) {
        return undefined;
    }
}

/** @type {(first: Course, second: Course) => number} the mark of the statement after which they part */
function culpritOf(first, second) {
    const longer = first.changes.length >= second.changes.length ? first : second;
    const at = longer.changes.findIndex((change, place) => !first.changes[place] || !second.changes[place] || first.changes[place][1] !== second.changes[place][1]);
    const [mine, theirs] = [first, second].map(course => (course.changes[at] || [0])[0]);
    // A change that only one of them made is likelier to be the cause than the one that it displaced.
    if (mine && theirs && mine !== theirs) return second.changes.slice(at).some(change => change[0] === mine) ? theirs : mine;
    return mine || theirs || first.marks[first.marks.length - 1];
}

/** @type {(text: string) => unknown} a digest that is itself JSON is looked into */
function opened(text) {
    try {
        const value = JSON.parse(text);
        return typeof value === "string" && /^[[{]/.test(value) ? opened(value) : value;
    } catch (error) {
        return text;
    }
}

/** @type {(first: any, second: any, path: string) => [string, unknown, unknown]} */
function firstDifference(first, second, path) {
    if (Object(first) !== first || Object(second) !== second || first.$ || second.$) return [path, first, second];
    const key = Object.keys({...first, ...second}).find(each => JSON.stringify(first[each]) !== JSON.stringify(second[each]));
    return key === undefined ? [path, first, second] : firstDifference(first[key], second[key], path ? `${path}.${key}` : key);
}

/** @type {(live: string, other: string, where: string) => string} */
function describeDifference(live, other, where) {
    const [path, first, second] = firstDifference(opened(live), opened(other), "");
    const [shown, otherShown] = [first, second].map(value => value === undefined ? "absent" : require("../format").inspect(require("../values").revive(value)).slice(0, 100));
    return `${path || "the digest"} is ${shown} live, but ${otherShown} ${where}`;
}

/** @type {(live?: Course, other?: Course) => {mark: number, note: string}} */
function blame(live, other) {
    if (!live || !other) return {mark: 0, note: ""};
    const reads = [...new Set([...live.reads, ...other.reads])].slice(0, 3);
    return {mark: culpritOf(live, other), note: reads.length ? `; the command read ${reads.join(" and ")}` : ""};
}

module.exports = {follow, opened, describeDifference, blame};
