/* Finds and compares what tells one bug from another. */
#include "campaign/cause.h"

#include "base/file.h"

#include <ctype.h>
#include <string.h>

/* Nodes of a process crash together, so any of them stands for the first. */
static name_id first_to_crash(const trace *trace, size_t place) {
    bool has_fired = false;
    FOR_EACH(record, trace->records) {
        has_fired |= record->kind == RECORD_FAULT && record->number == place;
        if (has_fired && record->kind == RECORD_CRASH) return record->node;
    }
    return 0;
}

static name_id shape_of(const result *failure, size_t place) {
    const fault *fault = &failure->schedule.faults.items[place];
    bool is_at_node = fault_is_timed(fault) || fault_kind_is_outage(fault->kind);
    text words = {0};
    text_format(&words, "%s ", fault->kind <= FAULT_LAG ? "delay" : fault_rows[fault->kind].keyword);
    name_id crashed =
        fault_rows[fault->kind].action == ACTION_CRASH ? first_to_crash(&failure->trace, place) : 0;
    if (!is_at_node) text_add(&words, name_text(fault->event.type));
    for (const char *at = name_text(crashed ? crashed : fault->event.node); is_at_node && *at; at++)
        if (!isdigit((unsigned char)*at)) text_add_bytes(&words, at, 1);
    name_id shape = name_of(words.bytes);
    text_free(&words);
    return shape;
}

static bool has_shape(const cause *cause, name_id shape) {
    FOR_EACH(own, cause->shape)
        if (*own == shape) return true;
    return false;
}

static int by_text(const void *a, const void *b) {
    return strcmp(name_text(*(const name_id *)a), name_text(*(const name_id *)b));
}

cause cause_of(const result *failure) {
    ao_site site = failure_site(failure);
    text line = {0};
    text_format(&line, "%s:%d", file_name(site.file), site.line);
    cause cause = {.kind = failure->verdict.kind,
                   .property = name_of(failure->verdict.property),
                   .line = name_of(line.bytes)};
    text_free(&line);
    for (size_t at = 0; at < failure->schedule.faults.count; at++) {
        name_id shape = shape_of(failure, at);
        if (!has_shape(&cause, shape)) vector_push(cause.shape, shape);
        cause.classes |= fault_class(failure->schedule.faults.items[at].kind);
    }
    if (cause.shape.count) qsort(cause.shape.items, cause.shape.count, sizeof(name_id), by_text);
    return cause;
}

void cause_free(cause *cause) {
    vector_free(cause->shape);
}

static bool is_crash(name_id shape) {
    return string_starts(name_text(shape), "crash ");
}

/* Digits are gone already, and this takes A and B for peers too. */
static bool differ_at_most_in_last_letter(const char *a, const char *b) {
    return strlen(a) == strlen(b) && !strncmp(a, b, strlen(a) - 1);
}

/* The crash of another kind of node tests other recovery code. */
static bool crash_unlike_nodes(const cause *a, const cause *b) {
    bool both_crash = false;
    FOR_EACH(one, a->shape)
        FOR_EACH(other, b->shape) {
            if (!is_crash(*one) || !is_crash(*other)) continue;
            if (differ_at_most_in_last_letter(name_text(*one), name_text(*other))) return false;
            both_crash = true;
        }
    return both_crash;
}

bool causes_are_alike(const cause *a, const cause *b, likeness likeness) {
    if (a->kind != b->kind || a->property != b->property || a->line != b->line) return false;
    return likeness == SAME_PLACE || (a->classes == b->classes && !crash_unlike_nodes(a, b));
}

void cause_print_shape(text *out, const cause *cause) {
    FOR_EACH(shape, cause->shape)
        text_format(out, "%s%s", shape == cause->shape.items ? "" : ", ", name_text(*shape));
    if (!cause->shape.count) text_add(out, "no fault");
}
