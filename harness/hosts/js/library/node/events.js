// The module "events". The emitter is a plain function, since older code calls it on its own objects.

/** @typedef {((...given: any[]) => unknown) & {listener?: Function}} Listener */

const TABLE = Symbol("listeners");

/** @type {(emitter: any) => Map<string | symbol, Listener[]>} */
function tableOf(emitter) {
    return emitter[TABLE] || (emitter[TABLE] = new Map());
}

/** @type {(emitter: Emitter, name: string | symbol, listener: Listener) => Listener} */
function forOneCall(emitter, name, listener) {
    /** @type {Listener} */
    const wrapper = (...given) => {
        emitter.off(name, wrapper);
        return listener.apply(emitter, given);
    };
    return Object.assign(wrapper, {listener});
}

class Emitter {
    /** @param {string | symbol} name @returns {Listener[]} */
    rawListeners(name) { return tableOf(this).get(name) || []; }
    /** @param {string | symbol} name */
    listeners(name) { return this.rawListeners(name).map(each => each.listener || each); }
    /** @param {string | symbol} name */
    listenerCount(name) { return this.rawListeners(name).length; }
    eventNames() { return [...tableOf(this).keys()].filter(name => this.listenerCount(name)); }
    setMaxListeners() { return this; }
    getMaxListeners() { return Infinity; }

    /** @param {string | symbol} name @param {Listener} listener */
    on(name, listener) {
        tableOf(this).set(name, [...this.rawListeners(name), listener]);
        return this;
    }

    /** @param {string | symbol} name @param {Listener} listener */
    prependListener(name, listener) {
        tableOf(this).set(name, [listener, ...this.rawListeners(name)]);
        return this;
    }

    /** @param {string | symbol} name @param {Listener} listener */
    off(name, listener) {
        const all = this.rawListeners(name);
        const last = all.map(each => each === listener || each.listener === listener).lastIndexOf(true);
        tableOf(this).set(name, all.filter((each, at) => at !== last));
        return this;
    }

    /** @param {string | symbol} name @param {Listener} listener */
    once(name, listener) { return this.on(name, forOneCall(this, name, listener)); }
    /** @param {string | symbol} name @param {Listener} listener */
    prependOnceListener(name, listener) { return this.prependListener(name, forOneCall(this, name, listener)); }
    /** @param {string | symbol} name @param {Listener} listener */
    addListener(name, listener) { return this.on(name, listener); }
    /** @param {string | symbol} name @param {Listener} listener */
    removeListener(name, listener) { return this.off(name, listener); }

    /** @param {string | symbol} [name] */
    removeAllListeners(name) {
        if (name === undefined) tableOf(this).clear();
        else tableOf(this).delete(name);
        return this;
    }

    /** @param {string | symbol} name @param {...unknown} given */
    emit(name, ...given) {
        const all = this.rawListeners(name);
        if (name === "error" && !all.length) throw given[0];
        for (const listener of all) listener.apply(this, given);
        return all.length > 0;
    }
}

/** @type {(emitter: Emitter, name: string) => Promise<unknown[]>} */
function once(emitter, name) {
    return new Promise((resolve, reject) => {
        emitter.once(name, (...given) => {
            emitter.off("error", reject);
            resolve(given);
        });
        if (name !== "error") emitter.once("error", reject);
    });
}

function EventEmitter() {}
EventEmitter.prototype = Emitter.prototype;

module.exports = /** @type {typeof Emitter & {once: typeof once}} */ (
    /** @type {unknown} */ (Object.assign(EventEmitter, {EventEmitter, once})));
