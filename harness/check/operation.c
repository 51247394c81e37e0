/* The values of histories, and how operations are shown. */
#include "check/operation.h"

#include "base/hash.h"
#include "check/specification.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_BYTES_SHOWN = 60, MOST_MEMBERS_SHOWN = 12 };

KEY_SPACE(data);

static const datum *keep(ao_world *world, ao_value value, uint64_t hash) {
    datum *found = run_entry(world, table_key(&data, hash), sizeof *found);
    if (found->hash) return found;
    if (value.kind >= AO_VALUE_BYTES)
        value.bytes = arena_copy(&world->for_run.arena, value.bytes, value.size);
    *found = (datum){value, hash | 1};
    return found;
}

const datum *datum_of(ao_world *world, ao_value value) {
    if (value.kind < AO_VALUE_BYTES) {
        int64_t number = value.kind == AO_VALUE_NUMBER ? value.number : value.kind && value.number;
        return keep(world, (ao_value){value.kind, .number = number}, hash_pair(value.kind, (uint64_t)number));
    }
    if (!value.bytes) return datum_of(world, AO_NIL);
    size_t size = value.size ? value.size : strlen(value.bytes);
    return keep(world, (ao_value){value.kind, .bytes = value.bytes, .size = size},
                hash_bytes(value.bytes, size, value.kind));
}

const datum *datum_of_list(ao_world *world, const datum *const *members, size_t count) {
    uint64_t hash = GOLDEN_RATIO;
    for (size_t at = 0; at < count; at++) hash = hash_pair(hash, members[at]->hash);
    return keep(world,
                (ao_value){AO_VALUE_BYTES, .bytes = count ? (const void *)members : "",
                           .size = count * sizeof(const datum *)},
                hash);
}

void datum_print(text *out, const datum *datum) {
    const ao_value *value = &datum->value;
    if (value->kind == AO_VALUE_NIL) text_add(out, "nil");
    if (value->kind == AO_VALUE_BOOLEAN) text_add(out, value->number ? "true" : "false");
    if (value->kind == AO_VALUE_NUMBER) text_format(out, "%" PRId64, value->number);
    if (value->kind < AO_VALUE_BYTES) return;
    text whole = {0};
    if (memchr(value->bytes, 0, value->size) || !string_is_printable(value->bytes))
        text_add_hex(&whole, value->bytes, MIN(value->size, MOST_BYTES_SHOWN));
    else
        (value->kind == AO_VALUE_LITERAL ? text_add : text_add_quoted)(&whole, value->bytes);
    text_add_fitted(out, text_string(&whole), MIN(string_columns(text_string(&whole)), MOST_BYTES_SHOWN));
    text_free(&whole);
}

static void print_list(text *out, const datum *const *members, size_t count) {
    for (size_t at = 0; at < MIN(count, MOST_MEMBERS_SHOWN); at++) {
        text_add(out, at ? ", " : "");
        datum_print(out, members[at]);
    }
    if (count > MOST_MEMBERS_SHOWN) text_format(out, " and %zu more", count - MOST_MEMBERS_SHOWN);
}

void operation_print(text *out, const operation *operation) {
    size_t count = AO_MAX_ARGUMENTS;
    while (count && !operation->arguments[count - 1]->value.kind) count--;
    text_format(out, "%s(", name_text(operation->name));
    print_list(out, operation->arguments, count);
    text_add(out, ")");
    if (!operation->result) return;
    bool has_members = operation->verb && operation->verb->result == RESULT_MEMBERS;
    text_add(out, has_members ? " -> {" : " -> ");
    if (has_members)
        print_list(out, operation->result->value.bytes, datum_count(operation->result));
    else
        datum_print(out, operation->result);
    text_add(out, has_members ? "}" : "");
}
