/* What tells one bug from another. */
#include "campaign/cause.h"

#include "base/file.h"
#include "report/json.h"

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

static json_t *shape_of(const result *failure, size_t place) {
    const fault *fault = &failure->schedule.faults.items[place];
    text words = {0};
    text_format(&words, "%s ", fault->kind <= FAULT_LAG ? "delay" : fault_kind_names[fault->kind]);
    name_id crashed = fault->kind == FAULT_CRASH ? first_to_crash(&failure->trace, place) : 0;
    if (fault->kind < FAULT_CRASH) text_add(&words, name_text(fault->event.type));
    for (const char *at = name_text(crashed ? crashed : fault->event.node); fault->kind >= FAULT_CRASH && *at;
         at++)
        if (!isdigit((unsigned char)*at)) text_add_bytes(&words, at, 1);
    json_t *shape = json_text(words.bytes);
    text_free(&words);
    return shape;
}

static void add_to_sorted_set(json_t *set, json_t *word) {
    size_t at = 0;
    while (at < json_array_size(set) &&
           strcmp(json_string_value(json_array_get(set, at)), json_string_value(word)) < 0)
        at++;
    if (!json_equal(json_array_get(set, at), word) && json_array_insert(set, at, word))
        fatal("out of memory");
    json_decref(word);
}

json_t *cause_of(const result *failure) {
    json_t *shape = memory_checked(json_array());
    unsigned classes = 0;
    for (size_t at = 0; at < failure->schedule.faults.count; at++) {
        add_to_sorted_set(shape, shape_of(failure, at));
        classes |= fault_class(failure->schedule.faults.items[at].kind);
    }
    ao_site site = failure_site(failure);
    text place = {0};
    text_format(&place, "%s:%d", file_name(site.file), site.line);
    json_t *cause =
        memory_checked(json_pack("{s:[s,o,o], s:o, s:i}", "place", failure_kind_names[failure->verdict.kind],
                                 json_text(failure->verdict.property), json_text(place.bytes), "shape", shape,
                                 "classes", (int)classes));
    text_free(&place);
    return cause;
}

bool cause_has_same(const json_t *a, const json_t *b, const char *part) {
    return json_equal(json_object_get(a, part), json_object_get(b, part));
}

bool cause_includes(const json_t *cause, const json_t *other) {
    const json_t *place = json_object_get(cause, "place"), *wanted, *own;
    size_t at, inner, found = 0;
    for (at = 0; at < 2; at++)
        if (!json_equal(json_array_get(place, at), json_array_get(json_object_get(other, "place"), at)))
            return false;
    json_array_foreach(json_object_get(other, "shape"), at, wanted)
        json_array_foreach(json_object_get(cause, "shape"), inner, own) found += json_equal(own, wanted);
    return found == json_array_size(json_object_get(other, "shape"));
}

void cause_print_shape(text *out, const json_t *cause) {
    size_t at;
    const json_t *word;
    json_array_foreach(json_object_get(cause, "shape"), at, word)
        text_format(out, "%s%s", at ? ", " : "", json_string_value(word));
    if (!at) text_add(out, "no fault");
}
