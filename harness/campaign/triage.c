/* Takes a failure to its cause, and enters it in the ledger.
 *
 * It is a pin's if it shrinks to that pin's place and shape. Otherwise it is grouped more coarsely, by its
 * place and its classes of fault: one bug has many shapes, and the search is red whichever group it lands in.
 */
#include "campaign/triage.h"

#include "base/file.h"
#include "campaign/cause.h"
#include "report/json.h"
#include "schedule/order.h"
#include "shrink/shrink.h"
#include "worker/child.h"

#include <anyorder/host.h>

#include <string.h>

static bool tells_causes_apart(const ledger *ledger) {
    return ledger->is_lasting || json_array_size(ledger->pins);
}

static bool includes_a_pin(const ledger *ledger, const json_t *cause) {
    size_t at;
    const json_t *pin;
    json_array_foreach(ledger->pins, at, pin)
        if (cause_includes(cause, json_object_get(pin, "cause"))) return true;
    return false;
}

/* The cause of what it shrinks to. NULL if it does not fail. */
static json_t *shrink_copy(const ledger *ledger, const schedule *schedule, bool keeps_line, finding *copy) {
    finding_examine(copy, ledger->program, schedule, (request){0}, true);
    if (copy->result.verdict.status != VERDICT_FAIL) return NULL;
    shrink(ledger->program, copy->sanitized, keeps_line, &copy->result);
    return cause_of(&copy->result);
}

/* A pinned bug can also show at another line, given more faults than the pin has. Such a failure is the pin's
 * if shrinking it freely ends there. One that lacks any of the pin's faults is never given that chance. */
static json_t *find_pin(const ledger *ledger, const schedule *shrunk, const json_t *cause) {
    json_t *pin = ledger_find(ledger->pins, cause, "shape");
    if (pin || !includes_a_pin(ledger, cause)) return pin;
    finding freely = {0};
    json_t *other = shrink_copy(ledger, shrunk, false, &freely);
    if (other && freely.result.schedule.faults.count < shrunk->faults.count)
        pin = ledger_find(ledger->pins, other, "shape");
    json_decref(other);
    finding_free(&freely);
    return pin;
}

json_t *triage_find_pin(const ledger *ledger, const schedule *failing) {
    finding copy = {0};
    json_t *cause = json_array_size(ledger->pins) ? shrink_copy(ledger, failing, true, &copy) : NULL;
    json_t *pin = cause ? find_pin(ledger, &copy.result.schedule, cause) : NULL;
    json_decref(cause);
    finding_free(&copy);
    return pin;
}

static json_t *find_group(const ledger *ledger, const json_t *cause, const json_t *own) {
    size_t at;
    json_t *entry;
    json_array_foreach(ledger->findings, at, entry) {
        const json_t *other = json_object_get(entry, "cause");
        /* Until it is shrunk, a failure has faults of every class. */
        bool is_vague = interrupted || !json_true_at(entry, "shrunk");
        if (entry != own && !json_true_at(entry, "pinned") && cause_has_same(cause, other, "place") &&
            (is_vague || cause_has_same(cause, other, "classes")))
            return entry;
    }
    return NULL;
}

static bool improves_on(const finding *finding, const json_t *group) {
    json_t *own = failure_to_json(finding);
    json_put(own, "shrunk", json_boolean(finding->was_shrunk));
    bool is_better = !entry_is_open(group) || entry_is_shorter(own, group);
    json_decref(own);
    return is_better;
}

static bool save_found(triage *triage, finding *finding, problem *problem) {
    ledger *ledger = triage->ledger;
    bool saved = finding_save(finding, ledger->program, ledger->out, triage->input, triage->size, problem);
    triage->entry = ledger_enter(ledger, NULL, finding);
    return saved && ledger_save(ledger, triage->entry, problem);
}

static bool file_shrunk(ledger *ledger, json_t *entry, finding *finding, problem *problem) {
    bool saved = finding_file(finding, ledger->program, !ledger->is_lasting, problem);
    return ledger_enter(ledger, entry, finding) && saved && ledger_save(ledger, entry, problem);
}

/* Whether it is news, which it is again if it had been fixed. */
static bool join(triage *triage, json_t *known, finding *finding, bool *saved, problem *problem) {
    if (triage->entry) ledger_remove(triage->ledger, triage->entry);
    triage->entry = known;
    if (json_true_at(known, "pinned") || !improves_on(finding, known)) return false;
    bool is_back = !entry_is_open(known);
    finding_name_file(finding, triage->ledger->program, json_text_at(known, "file"));
    *saved = file_shrunk(triage->ledger, known, finding, problem);
    return is_back;
}

bool triage_failure(triage *triage, finding *finding, problem *problem) {
    ledger *ledger = triage->ledger;
    json_t *cause = cause_of(&finding->result);
    bool saved = true, is_news = true;
    triage->entry = NULL;
    /* Shrinking takes a while, and nothing new may be lost meanwhile. */
    if (!ledger_find(ledger->pins, cause, NULL) && !ledger_find(ledger->findings, cause, NULL)) {
        saved = save_found(triage, finding, problem);
        if (saved) triage->listener.shrinking(triage->listener.user, finding);
    }
    if (saved) {
        finding_shrink(finding, ledger->program, tells_causes_apart(ledger));
        json_decref(cause);
        cause = cause_of(&finding->result);
        json_t *known = find_pin(ledger, &finding->result.schedule, cause);
        if (!known && interrupted) known = ledger_find(ledger->pins, cause, NULL);
        if (!known) known = find_group(ledger, cause, triage->entry);
        if (known)
            is_news = join(triage, known, finding, &saved, problem);
        else
            saved = (triage->entry || save_found(triage, finding, problem)) &&
                    file_shrunk(ledger, triage->entry, finding, problem);
    }
    if (is_news) triage->listener.found(triage->listener.user, finding);
    json_decref(cause);
    return saved;
}

static bool fails_alike(const finding *finding, const json_t *entry) {
    const verdict *verdict = &finding->result.verdict;
    return verdict->status == VERDICT_FAIL &&
           !strcmp(failure_kind_names[verdict->kind], json_text_at(entry, "kind")) &&
           !strcmp(verdict->property, json_text_at(entry, "property"));
}

static bool run_again(ledger *ledger, json_t *entry, const schedule *saved, bool marks_fixed,
                      problem *problem) {
    finding finding = {0};
    bool is_saved = true;
    finding_examine(&finding, ledger->program, saved, (request){0}, true);
    finding_name_file(&finding, ledger->program, json_text_at(entry, "file"));
    json_put(entry, "replay", json_text(finding.replay.bytes));
    if (fails_alike(&finding, entry)) {
        if (!json_true_at(entry, "shrunk")) finding_shrink(&finding, ledger->program, true);
        finding.was_shrunk |= json_true_at(entry, "shrunk");
        is_saved = file_shrunk(ledger, entry, &finding, problem);
        if (ledger_find(ledger->pins, json_object_get(entry, "cause"), "shape"))
            json_put(entry, "pinned", json_true());
    } else if (marks_fixed &&
               strcmp(json_text_at(entry, "kind"), failure_kind_names[FAILURE_NONDETERMINISTIC]) != 0) {
        json_put(entry, "fixed", json_true());
    }
    finding_free(&finding);
    return is_saved && ledger_save(ledger, entry, problem);
}

bool triage_again(ledger *ledger, bool marks_fixed, problem *problem) {
    bool valid = true;
    for (size_t at = 0; valid && !interrupted && at < json_array_size(ledger->findings); at++) {
        json_t *entry = json_array_get(ledger->findings, at);
        schedule saved = {0};
        valid = schedule_load(&saved, ao_intern(json_text_at(entry, "file")), problem) &&
                run_again(ledger, entry, &saved, marks_fixed, problem);
        schedule_free(&saved);
    }
    return valid;
}
