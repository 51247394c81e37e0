/* Recorded fields as text, and the differences between two trees of them. */
#include "check/diff.h"

#include "sim/ending.h"
#include "sim/node.h"

#include <inttypes.h>
#include <string.h>

enum { SHOWN_MEMBERS = 16, SHOWN_BYTES = 200 };

static void print_text(text *out, const field *field) {
    size_t size = MIN(field->size, SHOWN_BYTES);
    while (size && size < field->size && (field->bytes[size] & 0xc0) == 0x80) size--;
    text start = {0};
    text_add_bytes(&start, field->bytes, size);
    text_add_quoted(out, start.bytes);
    text_free(&start);
}

static bool looks_like_list(const field *field) {
    return field->type == FIELD_LIST || (field->is_list && field->first);
}

static bool is_in(const field *member, const field *set) {
    return set && field_find(set, member->whole);
}

/* How many members of a long list to pass over because `other` starts with the same. */
static size_t common_start(const field *list, const field *other) {
    size_t count = 0;
    for (const field *a = list->first, *b = other->first; a && b && a->whole == b->whole;
         a = a->next, b = b->next)
        count++;
    return count;
}

/* Of a long list or set, shows the part that differs from `other`, if there is one of its type. */
static void print_container(text *out, const field *container, const field *other) {
    if (other && (other->type != container->type || MAX(container->size, other->size) <= SHOWN_MEMBERS))
        other = NULL;
    size_t skipped = other && looks_like_list(container) && looks_like_list(other)
                         ? common_start(container, other)
                         : 0,
           shown = 0, place = 0;
    text_add(out, looks_like_list(container) ? "[" : "{");
    if (skipped) text_format(out, "(%zu more)", skipped);
    for (const field *member = container->first; member && shown < SHOWN_MEMBERS; member = member->next) {
        if (place++ < skipped || (container->type == FIELD_SET && is_in(member, other))) continue;
        if (shown++ || skipped) text_add(out, ", ");
        if (member->name && !container->is_list) {
            text_add_printable(out, member->name, "");
            text_add(out, ": ");
        }
        field_print(out, member);
    }
    if (skipped + shown < container->size)
        text_format(out, "%s(%zu more)", shown ? ", " : "", container->size - skipped - shown);
    text_add(out, looks_like_list(container) ? "]" : "}");
}

void field_print(text *out, const field *field) {
    switch (field->type) {
    case FIELD_NULL: text_add(out, "null"); return;
    case FIELD_INT: text_format(out, "%" PRId64, field->number); return;
    case FIELD_FLOAT: text_add(out, field->bytes); return;
    case FIELD_TEXT:
        if (field->is_boolean)
            text_add(out, field->bytes);
        else
            print_text(out, field);
        break;
    case FIELD_BYTES:
        text_add(out, "0x");
        text_add_hex(out, field->bytes, MIN(field->size, SHOWN_BYTES));
        break;
    default: print_container(out, field, NULL); return;
    }
    if (field->size > SHOWN_BYTES)
        text_format(out, "... (%zu bytes, hash %04x)", field->size, (unsigned)(field->whole & 0xffff));
}

const field *field_at(const field *root, const char *path) {
    if (!*path) return root;
    if (*path == '[' && root->type == FIELD_LIST) {
        char *end;
        const field *member = root->first;
        for (unsigned long place = strtoul(path + 1, &end, 10); member && place; place--)
            member = member->next;
        return member && *end == ']' ? field_at(member, end + 1) : NULL;
    }
    for (const field *child = root->type == FIELD_MAP && *path == '.' ? root->first : NULL; child;
         child = child->next) {
        const char *rest = string_starts(path + 1, child->name) ? path + 1 + strlen(child->name) : NULL;
        const field *found = rest && strchr(".[", *rest) ? field_at(child, rest) : NULL;
        if (found) return found;
    }
    return NULL;
}

/* A node's name may have dots, so the longest one that fits is taken. */
ao_node *node_of_path(ao_world *world, ao_site site, const char *path) {
    text *name = &world->scratch;
    text_cut(name, 0);
    text_add(name, path);
    while (!world_node(world, name_of(name->bytes)) && strchr(name->bytes, '.'))
        text_cut(name, (size_t)(strrchr(name->bytes, '.') - name->bytes));
    ao_node *node = require_node(world, site, name->bytes);
    if (node && !node->config.fields)
        world_mistake(world, site, "%s has no fields callback, so \"%s\" can never be present", name->bytes,
                      path);
    return node;
}

static void print_beside(text *out, const field *field, const struct field *other) {
    if (field && field_is_container(field))
        print_container(out, field, other);
    else if (field)
        field_print(out, field);
}

static void report(differ *differ, const field *before, const field *after) {
    text old = {0}, new = {0};
    print_beside(&old, before, after);
    print_beside(&new, after, before);
    differ->found(differ->user, text_string(&differ->path), text_string(&old), text_string(&new));
    text_free(&old);
    text_free(&new);
}

static bool is_map_shown_as_flat_list(const field *map) {
    if (!map->is_list || !map->first) return false;
    for (const field *member = map->first; member; member = member->next)
        if (field_is_container(member) || member->varies) return false;
    return true;
}

/* Maps, and lists of containers, are compared member by member. Anything else is one value. */
static bool has_parts(const field *field) {
    return field && field->first && !is_map_shown_as_flat_list(field) &&
           (field->type == FIELD_MAP || (field->type == FIELD_LIST && field_is_container(field->first)));
}

static void diff_member(differ *differ, const field *before, const field *after, size_t place) {
    const field *either = before ? before : after;
    if (!either) return;
    size_t size = differ->path.size;
    if (either->name && size) text_add(&differ->path, ".");
    if (either->name)
        text_add_printable(&differ->path, either->name, "");
    else
        text_format(&differ->path, "[%zu]", place);
    fields_diff(differ, before, after);
    text_cut(&differ->path, size);
}

static void diff_parts(differ *differ, field_type type, const field *before, const field *after) {
    const field *old = before ? before->first : NULL, *new = after ? after->first : NULL;
    if (type == FIELD_LIST) {
        for (size_t place = 0; old || new; old = old ? old->next : NULL, new = new ? new->next : NULL)
            diff_member(differ, old, new, place++);
        return;
    }
    for (; new; new = new->next) {
        field *const *match = before ? field_find(before, new->name_hash) : NULL;
        if (!match || (*match)->whole != new->whole) diff_member(differ, match ? *match : NULL, new, 0);
    }
    for (; old; old = old->next)
        if (!after || !field_find(after, old->name_hash)) diff_member(differ, old, NULL, 0);
}

/* NULL for what the mode does not see. */
static const field *as_seen(const differ *differ, const field *field) {
    if (field && differ->mode == DIFF_STABLE && field->varies) return NULL;
    return field && differ->mode == DIFF_STATE && field->type == FIELD_MAP && !field->first ? NULL : field;
}

void fields_diff(differ *differ, const field *before, const field *after) {
    before = as_seen(differ, before);
    after = as_seen(differ, after);
    if (!before && !after) return;
    if (before && after &&
        (differ->mode == DIFF_STABLE ? before->stable == after->stable : before->whole == after->whole))
        return;
    /* Whoever follows the changes of a state must see a whole list go before its members come one by one. */
    bool are_alike =
        before && after && before->type == after->type &&
        (differ->mode != DIFF_STATE || is_map_shown_as_flat_list(before) == is_map_shown_as_flat_list(after));
    if ((!has_parts(before) && !has_parts(after)) || (!are_alike && differ->mode != DIFF_STATE)) {
        report(differ, before, after);
    } else if (before && after && !are_alike) {
        fields_diff(differ, before, NULL);
        fields_diff(differ, NULL, after);
    } else {
        diff_parts(differ, before ? before->type : after->type, before, after);
    }
}
