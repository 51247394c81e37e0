/* Checkpoints: the fields that a live system's node had, against the model's. */
#include "check/checkpoint.h"

#include "base/wide_json.h"
#include "check/checks.h"
#include "check/mismatch.h"
#include "sim/command.h"
#include "sim/ending.h"

#include <inttypes.h>
#include <string.h>

/* A map that is shown as a list needs its keys if a member is left out. */
static bool is_array(const field *container) {
    if (!container->is_list) return container->type != FIELD_MAP;
    for (const field *member = container->first; member; member = member->next)
        if (member->varies) return false;
    return container->first;
}

static json_t *container_to_json(const field *container) {
    json_t *json = memory_checked(is_array(container) ? json_array() : json_object());
    for (const field *member = container->first; member; member = member->next) {
        if (member->varies) continue;
        json_t *name = json_text(member->name), *value = field_to_json(member);
        if (json_is_object(json) ? json_object_set_new(json, json_string_value(name), value)
                                 : json_array_append_new(json, value))
            fatal("out of memory");
        json_decref(name);
    }
    return json;
}

json_t *field_to_json(const field *field) {
    if (field_is_container(field)) return container_to_json(field);
    if (field->is_boolean) return json_boolean(*field->bytes == 't');
    if (field->type == FIELD_INT) return json_integer(field->number);
    json_t *json = field->type == FIELD_FLOAT ? json_real(strtod(field->bytes, NULL)) : NULL;
    if (json || field->type != FIELD_BYTES) return json ? json : json_text(field->bytes);
    text hex = {0};
    text_add_hex(&hex, field->bytes, field->size);
    json = json_text(text_string(&hex));
    text_free(&hex);
    return json;
}

static bool compare(mismatch *found, text *path, const field *actual, json_t *expected);

static bool scalar_matches(const field *actual, const json_t *expected) {
    if (actual->type == FIELD_INT && json_is_wide(expected))
        return (uint64_t)actual->number == json_bits(expected);
    if (actual->type == FIELD_BYTES && json_has_nul(expected))
        return actual->size == json_string_length(expected) &&
               !memcmp(actual->bytes, json_string_value(expected), actual->size);
    if (actual->type == FIELD_INT && json_is_boolean(expected))
        return actual->number == json_is_true(expected);
    if (actual->is_boolean && json_is_string(expected))
        return !strcmp(actual->bytes, json_string_value(expected));
    if (actual->type == FIELD_INT && json_is_real(expected))
        return (double)actual->number == json_real_value(expected);
    if (actual->type == FIELD_FLOAT && json_is_number(expected)) {
        text rounded = {0};
        text_add_rounded(&rounded, json_number_value(expected), (int)actual->number);
        bool same = !strcmp(rounded.bytes, actual->bytes);
        text_free(&rounded);
        return same;
    }
    json_t *own = field_to_json(actual);
    bool same = json_equal(own, expected);
    json_decref(own);
    return same;
}

static bool members_match(const field *actual, json_t *expected) {
    json_t *left = memory_checked(json_copy(expected));
    bool matched = true;
    for (const field *member = actual->first; member && matched; member = member->next) {
        if (member->varies) continue;
        size_t at = 0,
               candidates = actual->type == FIELD_SET ? json_array_size(left) : MIN(json_array_size(left), 1);
        while (at < candidates && !compare(NULL, NULL, member, json_array_get(left, at))) at++;
        matched = at < candidates && !json_array_remove(left, at);
    }
    matched = matched && !json_array_size(left);
    json_decref(left);
    return matched;
}

/* Each item is compared with the member of its number, as if the array were an object. */
static bool items_match(mismatch *found, text *path, const field *actual, json_t *expected) {
    bool matched = true;
    size_t at = 0;
    for (const field *member = actual->first; member; member = member->next) {
        size_t size = path ? path->size : 0;
        if (path) text_format(path, ".%s", member->name);
        matched &= compare(found, path, member, json_array_get(expected, at++));
        if (path) text_cut(path, size);
    }
    return matched;
}

/* A checkpoint need not name every key. */
static bool keys_match(mismatch *found, text *path, const field *actual, json_t *expected) {
    bool matched = true;
    const char *key;
    json_t *value;
    json_object_foreach(expected, key, value) {
        field *const *member = field_find(actual, hash_text(key, 0));
        size_t size = path ? path->size : 0;
        if (path) text_format(path, ".%s", key);
        matched &= compare(found, path, member ? *member : NULL, value);
        if (path) text_cut(path, size);
    }
    return matched;
}

static bool compare(mismatch *found, text *path, const field *actual, json_t *expected) {
    if (actual && actual->varies) return true;
    if (actual && actual->type == FIELD_MAP && json_is_object(expected))
        return keys_match(found, path, actual, expected);
    if (actual && actual->is_list && json_is_array(expected) && json_array_size(expected) == actual->size)
        return items_match(found, path, actual, expected);
    bool matched = !actual                      ? json_is_null(expected)
                   : field_is_container(actual) ? actual->type != FIELD_MAP && json_is_array(expected) &&
                                                      members_match(actual, expected)
                                                : scalar_matches(actual, expected);
    if (matched || !found) return matched;
    text theirs = {0}, ours = {0};
    text_add_json(&theirs, expected, JSON_REAL_PRECISION(15));
    if (actual) field_print(&ours, actual);
    mismatch_add(found, path->bytes, theirs.bytes, text_string(&ours));
    text_free(&theirs);
    text_free(&ours);
    return false;
}

void checkpoint_compare(ao_node *node, const command *checkpoint) {
    ao_world *world = node->world;
    if (!world->checks->compares_checkpoints || world->run.stopped) return;
    arena tree = {0};
    field_result now = fields_of_node(node, (field_request){.tree = checkpoint->json ? &tree : NULL});
    mismatch found = {.world = world};
    text path = {0};
    text_add(&path, node->config.name);
    if (checkpoint->json) {
        json_t *expected = memory_checked(json_parse(checkpoint->json, 0, &(json_error_t){0}));
        compare(&found, &path, now.root, expected);
        json_decref(expected);
    } else if (now.digest != checkpoint->digest) {
        text_format(&found.first, "the digest of %s is %016" PRIx64 ", expected %016" PRIx64, path.bytes,
                    now.digest, checkpoint->digest);
    }
    if (found.first.size)
        world_fail(world, FAILURE_DIVERGED, CHECKPOINT_PROPERTY, checkpoint->site,
                   "this is the first checkpoint that differs: %s", found.first.bytes);
    mismatch_free(&found);
    text_free(&path);
    arena_free(&tree);
}

void checkpoints_compare_at_end(ao_world *world) {
    const commands *all = &world->run.context->commands;
    for (size_t at = world->inputs->next_command; at < all->count; at++)
        checkpoint_compare(world_node(world, all->items[at].node), &all->items[at]);
}
