// The data that html.c puts in the page.

/**
 * @typedef {object} EventId
 * @property {"message" | "command" | "timer" | "start" | "maybe" | "choice"} kind
 * @property {?string} from
 * @property {string} to
 * @property {?string} type
 * @property {number} occurrence
 * @property {number} copy
 * @property {string} name
 *
 * @typedef {object} TraceRecord
 * @property {string} kind
 * @property {number} time_us
 * @property {?string} node
 * @property {string} text
 * @property {number} [step]
 * @property {number} [cause] The step that sent the message or set the timer.
 * @property {EventId} [event]
 * @property {{number: number, kind: string, action: string}} [fault] That strikes here, or that ends.
 * @property {string} [reason] Why an event is lost or put off.
 * @property {string} [payload]
 * @property {string} [source]
 * @property {string} [stack]
 * @property {string} [field]
 * @property {?string} [before]
 * @property {?string} [after]
 *
  * @typedef {object} Operation One of those in a history that no order explains.
 * @property {string} node
 * @property {string} text
 * @property {number} begin_step
 * @property {number} begin_us
 * @property {number} end_step
 * @property {number} end_us
 *
* @typedef {object} RunData
 * @property {string} model
 * @property {?string} scenario
 * @property {string} verdict
 * @property {?string} digest
 * @property {string} [headline]
 * @property {string} [message]
 * @property {?string} [source]
 * @property {?number} [step] The step that failed.
 * @property {{field: string, expected: ?string, actual: ?string}[]} [diff]
 * @property {Operation[]} [unordered]
 * @property {string[]} fault_lines
 * @property {TraceRecord[]} trace
 * @property {boolean} trace_is_whole
 *
 * @typedef {object} PageData
 * @property {RunData} run
 * @property {RunData} [passing]
 * @property {number[]} [parting] The first record that differs, as a place in each trace.
 * @property {number} [last_change] The place of the last change to a field of the diff.
 * @property {string} [replay]
 * @property {string} [output] What the run printed, such as a sanitizer's report.
 */

/** @returns {PageData} */
function readData() {
    return JSON.parse(byId("data").textContent ?? "");
}
