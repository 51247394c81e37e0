// The fields of every node at any row, from applying and undoing the changes in the trace.

class StateCursor {
    /** @param {Run} run */
    constructor(run) {
        this.run = run;
        this.applied = 0;
        /** @type {Map<?string, Map<string, ?string>>} An absent field stays as null, to keep its place. */
        this.nodes = new Map();
    }

    /** Moves to just after the row, or to before the first row if `index` is -1. @param {number} index */
    seek(index) {
        const trace = this.run.data.trace,
            wanted = this.run.rows[index + 1]?.start ?? trace.length;
        for (; this.applied < wanted; this.applied++) this.#set(trace[this.applied], "after");
        for (; this.applied > wanted; this.applied--) this.#set(trace[this.applied - 1], "before");
        return this;
    }

    /** @param {?string} node @returns {Map<string, ?string>} */
    fieldsOf(node) {
        return this.nodes.get(node) ?? new Map();
    }

    /** @param {TraceRecord} record @param {"before" | "after"} moment */
    #set(record, moment) {
        if (record.field === undefined) return;
        const fields = this.fieldsOf(record.node);
        this.nodes.set(record.node, fields.set(record.field, record[moment] ?? null));
    }
}
