// The user's application as the kit drives it, whichever way it keeps its state.
const host = require("host");
const {api, canonical, copy} = host;
const {EFFECTS, now} = require("../conditions");

const {seededRandom} = require("../web/clock");

/** @typedef {import("anyorder/reducer").ReducerSettings<any, any>} Settings */
/** @typedef {import("anyorder/reducer").Context} Context */



/** @type {(instance: object) => void} */
const refuseClass = instance => api.mistake('a copy of "initial" would lose the class %s; give a function that makes the first state', instance.constructor.name);

class App {
    /** @param {Settings} settings @param {Context} context */
    constructor(settings, context) {
        this.settings = settings;
        this.context = context;
        /** @type {any} */
        this.state = undefined;
    }

    begin() {
        const {initial} = this.settings;
        this.state = this.settled(typeof initial === "function" ? initial(copy(this.context)) : require("../web/clone").clone(initial, new Map(), refuseClass), "initial");
        return this;
    }

    /** @type {(result: unknown, name: string) => any} */
    settled(result, name) {
        return result instanceof Promise ? api.mistake('"%s" gave a promise; the kit is for code that does not wait, so give that nodes and handlers', name) : result;
    }

    /** @param {unknown} command */
    apply(command, isReplay = false) {
        const {reduce, dispatch} = this.settings;
        if (reduce) this.state = this.settled(reduce(this.state, command), "reduce");
        else if (dispatch) this.settled(dispatch(command, this.state, isReplay), "dispatch");
    }

    /** What the digest function gives. */
    view() {
        return this.settings.digest ? this.settled(this.settings.digest(this.state), "digest") : this.state;
    }

    digest() {
        const view = this.view();
        const text = canonical(view);
        if (text === "undefined" || (text === "{}" && Object.values(view).some(member => typeof member === "function"))) {
            api.mistake("the digest is %s, so nothing would be compared; give the kit a digest function that returns the state or a hash of it",
                text === "{}" ? "an object of functions" : text);
        }
        return text;
    }

    /** @returns {unknown[] | undefined} */
    ownLog() {
        return this.settings.log && this.settings.log(this.state);
    }
}

/**
 * Does the work under other conditions.
 * @type {<T>(changes: Partial<typeof now>, work: () => T) => T}
 */
function under(changes, work) {
    const before = {...now};
    Object.assign(now, changes);
    host.setEffects(now.onEffect ? EFFECTS.fail : now.isFrozen ? EFFECTS.vanish : EFFECTS.happen);
    try {
        return work();
    } finally {
        Object.assign(now, before);
        host.setEffects(now.onEffect ? EFFECTS.fail : now.isFrozen ? EFFECTS.vanish : EFFECTS.happen);
    }
}

/** @type {(storage: Iterable<[string, string]>, seed: unknown) => Partial<typeof now>} conditions in which nothing leaves the node */
const apart = (storage, seed) => ({isFrozen: true, storage: new Map(storage), random: seededRandom(String(seed))});

module.exports = {App, under, apart};
