/* Faults and event names as hashes and as text. */
#include "schedule/fault.h"

#include <string.h>

const char *const fault_kind_names[FAULT_KINDS] = {"hold",  "lag",   "drop",  "duplicate",
                                                   "maybe", "crash", "pause", "cut"};

uint64_t event_route_hash(const event_id *event) {
    return hash_pair(hash_pair(name_hash(event->from) + event->kind, name_hash(event->node)),
                     name_hash(event->type));
}

uint64_t event_hash(const event_id *event) {
    return event_hash_on_route(event_route_hash(event), event->occurrence, event->copy);
}

uint64_t fault_hash(const fault *fault) {
    uint64_t parts[] = {fault->kind,
                        event_hash(&fault->event),
                        event_hash(&fault->until),
                        fault->effects,
                        (uint64_t)fault->at_us,
                        (uint64_t)fault->length_us,
                        name_hash(fault->peers),
                        fault->one_way};
    return hash_bytes(parts, sizeof parts, 0);
}

bool word_needs_quotes(const char *word, const char *symbols) {
    return strpbrk(word, symbols) || strchr(word, ' ') || strstr(word, "\xc2\xa0") ||
           strstr(word, "\xe3\x80\x80");
}

void name_print(text *out, name_id name) {
    const char *word = name_text(name);
    if (*word && !word_needs_quotes(word, "\"#,*{>="))
        text_add(out, word);
    else
        text_add_quoted(out, word);
}

void occurrence_print(text *out, const event_id *event) {
    text_format(out, "#%u", event->occurrence);
    if (event->copy > 1) text_format(out, ".%u", event->copy);
}

/* What follows the node's name. */
static void print_event_rest(text *out, const event_id *event) {
    if (event->kind == EVENT_TIMER) text_add(out, "timer ");
    if (event->kind == EVENT_COMMAND) text_add(out, "command ");
    if (event->kind == EVENT_START)
        text_add(out, "start");
    else
        name_print(out, event->type);
    text_add(out, " ");
    occurrence_print(out, event);
}

void event_print(text *out, const event_id *event) {
    if (event->kind == EVENT_MESSAGE) {
        name_print(out, event->from);
        text_add(out, "->");
    }
    name_print(out, event->node);
    text_add(out, " ");
    print_event_rest(out, event);
}

static void print_peers(text *out, const fault *cut) {
    text_add(out, cut->one_way ? "->" : " from ");
    if (!cut->peers) text_add(out, "*");
    text peer = {0};
    const char *peers = name_text(cut->peers);
    for (bool first = true; list_next(&peers, &peer); first = false) {
        if (!first) text_add(out, ",");
        name_print(out, name_of(peer.bytes));
    }
    text_free(&peer);
}

static void print_outage(text *out, const fault *fault) {
    name_print(out, fault->event.node);
    if (fault->kind == FAULT_CUT) print_peers(out, fault);
    if (fault_is_timed(fault)) {
        text_add(out, " at ");
        text_add_duration(out, fault->at_us);
    } else {
        text_add(out, " in ");
        (fault->event.kind == EVENT_MESSAGE ? event_print : print_event_rest)(out, &fault->event);
        text_format(out, " after %u effect%s", fault->effects, fault->effects == 1 ? "" : "s");
    }
}

void fault_print(text *out, const fault *fault, bool aligned) {
    text_format(out, "%-*s ", aligned ? 9 : 0, fault_kind_names[fault->kind]);
    if (fault->kind >= FAULT_CRASH)
        print_outage(out, fault);
    else
        event_print(out, &fault->event);
    if (fault->until.kind) {
        text_add(out, " until ");
        event_print(out, &fault->until);
    }
    if (!fault_has_length(fault)) return;
    text_add(out, fault->kind == FAULT_LAG ? " by " : fault->kind == FAULT_DUPLICATE ? " after " : " for ");
    text_add_duration(out, fault->length_us);
}
