/* Faults as hashes, and event names as hashes and as text. */
#include "schedule/fault.h"

#include <string.h>

uint64_t event_route_hash(const event_id *event) {
    return hash_pair(hash_pair(name_hash(event->from) + event->kind + ((uint64_t)event->asks << 8),
                               name_hash(event->node)),
                     name_hash(event->type));
}

uint64_t event_hash(const event_id *event) {
    return event_hash_on_route(event_route_hash(event), event->occurrence, event->copy);
}

bool event_equals(const event_id *a, const event_id *b) {
    return !memcmp(a, b, sizeof *a);
}

unsigned fault_version(const fault *fault) {
    bool is_widened = fault->companions || (fault->until.kind && fault->until.kind != EVENT_MESSAGE);
    return is_widened ? 2 : fault_rows[fault->kind].version;
}

name_id cut_shared_node(const fault *cut) {
    if (!cut->companions) return 0;
    name_id shared = list_has(name_text(cut->peers), name_text(cut->event.node), false) ? cut->event.node : 0;
    text name = {0};
    for (const char *rest = name_text(cut->companions); !shared && list_next(&rest, &name);)
        if (list_has(name_text(cut->peers), name.bytes, false)) shared = name_of(name.bytes);
    text_free(&name);
    return shared;
}

bool fault_is_well_formed(const fault *fault) {
    return fault->at_us <= MAX_TIME_US &&
           fault->length_us <= (fault->kind == FAULT_DRIFT ? MAX_DRIFT : MAX_TIME_US) &&
           !cut_shared_node(fault) && !(fault->until.kind && event_equals(&fault->event, &fault->until));
}

uint64_t fault_hash(const fault *fault) {
    uint64_t parts[] = {fault->kind,
                        event_hash(&fault->event),
                        event_hash(&fault->until),
                        fault->effects,
                        fault->value,
                        (uint64_t)fault->at_us,
                        (uint64_t)fault->length_us,
                        name_hash(fault->peers),
                        fault->one_way + name_hash(fault->companions)};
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

void event_print_after_node(text *out, const event_id *event) {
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
    event_print_after_node(out, event);
}
