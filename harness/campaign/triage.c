/* Takes a failure to its cause, and enters it in the list of findings.
 *
 * It is a pin's if it shrinks to that pin's place and shape. Otherwise it is grouped more coarsely, by its
 * place and its classes of fault: one bug has many shapes, and the search is red whichever group it lands in.
 */
#include "campaign/triage.h"

#include "base/file.h"
#include "schedule/order.h"
#include "shrink/shrink.h"
#include "worker/child.h"

#include <anyorder/host.h>

#include <string.h>

static bool tells_causes_apart(const finding_list *list) {
    return list->is_lasting || list->pins.count;
}

static bool includes_a_pin(const finding_list *list, const cause *cause) {
    FOR_EACH(pin, list->pins)
        if (cause_includes(cause, &(*pin)->cause)) return true;
    return false;
}

/* False if it does not fail. */
static bool shrink_copy(const finding_list *list, const schedule *schedule, bool keeps_line, finding *copy) {
    finding_examine(copy, list->program, schedule, (request){0}, true);
    if (copy->result.verdict.status != VERDICT_FAIL) return false;
    shrink(list->program, copy->sanitized, keeps_line, &copy->result);
    return true;
}

/* A pinned bug can also show at another line, given more faults than the pin has. Such a failure is the pin's
 * if shrinking it freely ends there. One that lacks any of the pin's faults is never given that chance. */
static entry *find_pin(const finding_list *list, const result *shrunk) {
    cause own = cause_of(shrunk);
    entry *pin = entries_find(&list->pins, &own, SAME_SHAPE);
    finding freely = {0};
    if (!pin && includes_a_pin(list, &own) && shrink_copy(list, &shrunk->schedule, false, &freely) &&
        freely.result.schedule.faults.count < shrunk->schedule.faults.count) {
        cause other = cause_of(&freely.result);
        pin = entries_find(&list->pins, &other, SAME_SHAPE);
        cause_free(&other);
    }
    cause_free(&own);
    finding_free(&freely);
    return pin;
}

entry *triage_find_pin(const finding_list *list, const schedule *failing) {
    finding copy = {0};
    entry *pin =
        list->pins.count && shrink_copy(list, failing, true, &copy) ? find_pin(list, &copy.result) : NULL;
    finding_free(&copy);
    return pin;
}

static entry *find_group(const finding_list *list, const cause *cause, const entry *own) {
    FOR_EACH(each, list->found) {
        entry *other = *each;
        /* Until it is shrunk, a failure has faults of every class. */
        likeness likeness = interrupted || !other->was_shrunk ? SAME_PLACE : SAME_CLASSES;
        if (other != own && other->state != ENTRY_PINNED && causes_are_alike(cause, &other->cause, likeness))
            return other;
    }
    return NULL;
}

static bool improves_on(const finding *finding, const entry *group) {
    entry *own = entry_create(finding);
    bool is_better = group->state != ENTRY_OPEN || entry_is_shorter(own, group);
    entry_free(own);
    return is_better;
}

static bool save_found(triage *triage, finding *finding, problem *problem) {
    finding_list *list = triage->findings;
    bool saved = finding_save(finding, list->program, list->out, triage->input, triage->size, problem);
    triage->entry = finding_list_enter(list, NULL, finding);
    return saved && finding_list_save(list, triage->entry, problem);
}

static bool file_shrunk(finding_list *list, entry *entry, finding *finding, problem *problem) {
    bool saved = finding_file(finding, list->program, !list->is_lasting, problem);
    return finding_list_enter(list, entry, finding) && saved && finding_list_save(list, entry, problem);
}

/* Whether it is news, which it is again if it had been fixed. */
static bool join(triage *triage, entry *known, finding *finding, bool *saved, problem *problem) {
    if (triage->entry) finding_list_remove(triage->findings, triage->entry);
    triage->entry = known;
    if (known->state == ENTRY_PINNED || !improves_on(finding, known)) return false;
    bool is_back = known->state != ENTRY_OPEN;
    finding_name_file(finding, triage->findings->program, known->file);
    *saved = file_shrunk(triage->findings, known, finding, problem);
    return is_back;
}

bool triage_failure(triage *triage, finding *finding, problem *problem) {
    finding_list *list = triage->findings;
    cause cause = cause_of(&finding->result);
    bool saved = true, is_news = true;
    triage->entry = NULL;
    /* Shrinking takes a while, and nothing new may be lost meanwhile. */
    if (!entries_find(&list->pins, &cause, SAME_PLACE) && !entries_find(&list->found, &cause, SAME_PLACE)) {
        saved = save_found(triage, finding, problem);
        if (saved) triage->listener.shrinking(triage->listener.user, finding);
    }
    if (saved) {
        finding_shrink(finding, list->program, tells_causes_apart(list));
        cause_free(&cause);
        cause = cause_of(&finding->result);
        entry *known = find_pin(list, &finding->result);
        if (!known && interrupted) known = entries_find(&list->pins, &cause, SAME_PLACE);
        if (!known) known = find_group(list, &cause, triage->entry);
        if (known)
            is_news = join(triage, known, finding, &saved, problem);
        else
            saved = (triage->entry || save_found(triage, finding, problem)) &&
                    file_shrunk(list, triage->entry, finding, problem);
    }
    if (is_news) triage->listener.found(triage->listener.user, finding);
    cause_free(&cause);
    return saved;
}

static bool fails_alike(const finding *finding, const entry *entry) {
    const verdict *verdict = &finding->result.verdict;
    return verdict->status == VERDICT_FAIL && verdict->kind == entry->cause.kind &&
           name_of(verdict->property) == entry->cause.property;
}

static bool run_again(finding_list *list, entry *entry, const schedule *saved, bool marks_fixed,
                      problem *problem) {
    finding finding = {0};
    bool is_saved = true;
    finding_examine(&finding, list->program, saved, (request){0}, true);
    finding_name_file(&finding, list->program, entry->file);
    entry->replay = arena_text(&entry->strings, finding.replay.bytes);
    if (fails_alike(&finding, entry)) {
        if (!entry->was_shrunk) finding_shrink(&finding, list->program, true);
        finding.was_shrunk |= entry->was_shrunk;
        is_saved = file_shrunk(list, entry, &finding, problem);
        if (entries_find(&list->pins, &entry->cause, SAME_SHAPE)) entry->state = ENTRY_PINNED;
    } else if (marks_fixed && entry->cause.kind != FAILURE_NONDETERMINISTIC) {
        entry->state = ENTRY_FIXED;
    }
    finding_free(&finding);
    return is_saved && finding_list_save(list, entry, problem);
}

bool triage_again(finding_list *list, bool marks_fixed, problem *problem) {
    bool valid = true;
    for (size_t at = 0; valid && !interrupted && at < list->found.count; at++) {
        entry *entry = list->found.items[at];
        schedule saved = {0};
        valid = schedule_load(&saved, ao_intern(entry->file), problem) &&
                run_again(list, entry, &saved, marks_fixed, problem);
        schedule_free(&saved);
    }
    return valid;
}
