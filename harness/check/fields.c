/* The one field writer. Values are hashed with XXH3; a map or a set sums its members, so order cannot matter.
 */
#include "check/fields.h"

#include "sim/ending.h"
#include "sim/node.h"

#include <anyorder/interpreter.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct level {
    field field;
    field *last;
    uint64_t path;
    bool addressable; /* only maps lie above it */
} level;

struct ao_fields {
    ao_world *world;
    field_request request;
    bool next_varies;
    size_t depth, too_deep, count;
    level levels[MAX_FIELD_DEPTH];
};

uint64_t field_path(uint64_t path, const char *more) {
    for (; *more; more++) path = (path ^ (unsigned char)*more) * UINT64_C(0x100000001b3);
    return path;
}

static void probe(const ao_fields *out, uint64_t path, uint64_t hash) {
    field_probe *found = table_get(out->request.probes, field_path_key(path));
    if (found) *found = (field_probe){true, hash};
}

/* Gives the field its name and its mark. */
static void begin_field(ao_fields *out, field *field, const char *name) {
    field->varies = out->next_varies;
    out->next_varies = false;
    if (out->levels[out->depth].field.type != FIELD_MAP) return;
    if (!name) world_mistake(out->world, out->request.site, "a field in a map needs a name");
    field->name = name ? name : "";
    field->name_hash = hash_text(field->name, 0);
    if (out->request.tree) field->name = arena_text(out->request.tree, field->name);
}

static uint64_t combine(const field *parent, uint64_t so_far, const field *child, uint64_t value) {
    return parent->type == FIELD_LIST ? hash_pair(so_far, value)
                                      : so_far + hash_pair(child->name_hash, value);
}

static void add_to_parent(ao_fields *out, const field *child) {
    level *parent = &out->levels[out->depth];
    parent->field.whole = combine(&parent->field, parent->field.whole, child, child->whole);
    if (!child->varies)
        parent->field.stable = combine(&parent->field, parent->field.stable, child, child->stable);
    parent->field.size++;
    out->count++;
    if (!out->request.tree) return;
    field *kept = arena_take(out->request.tree, sizeof *kept);
    *kept = *child;
    *(parent->last ? &parent->last->next : &parent->field.first) = kept;
    parent->last = kept;
}

static void add_value(ao_fields *out, const char *name, field *field, const void *bytes, size_t size) {
    if (out->too_deep) return;
    begin_field(out, field, name);
    field->whole = field->stable = hash_bytes(bytes, size, field->type);
    if (out->request.tree && field->type > FIELD_INT) {
        field->bytes = arena_copy(out->request.tree, bytes, size);
        field->size = size;
    }
    const level *parent = &out->levels[out->depth];
    if (parent->addressable && field->name)
        probe(out, field_path(field_path(parent->path, "."), field->name), field->whole);
    add_to_parent(out, field);
}

void ao_field_int(ao_fields *out, const char *name, int64_t value) {
    add_value(out, name, &(field){.type = FIELD_INT, .number = value}, &value, sizeof value);
}

void ao_field_text(ao_fields *out, const char *name, const char *text) {
    add_value(out, name, &(field){.type = text ? FIELD_TEXT : FIELD_NULL}, text ? text : "",
              text ? strlen(text) : 0);
}

void ao_field_boolean(ao_fields *out, const char *name, bool value) {
    const char *word = value ? "true" : "false";
    add_value(out, name, &(field){.type = FIELD_TEXT, .is_boolean = !out->request.as_hashed}, word,
              strlen(word));
}

void ao_field_show_as_list(ao_fields *out) {
    field *open = &out->levels[out->depth].field;
    if (!out->too_deep) open->is_list = open->type == FIELD_MAP && !out->request.as_hashed;
}

void ao_field_bytes(ao_fields *out, const char *name, const void *bytes, size_t size) {
    add_value(out, name, &(field){.type = bytes || !size ? FIELD_BYTES : FIELD_NULL}, bytes ? bytes : "",
              bytes ? size : 0);
}

void text_add_rounded(text *out, double value, int decimals) {
    char digits[400];
    snprintf(digits, sizeof digits, "%.*f", decimals, value);
    bool zero = !digits[strspn(digits, "-0.")];
    text_add(out, isnan(value) ? "nan" : digits + (zero && *digits == '-'));
}

void ao_field_float(ao_fields *out, const char *name, double value, int decimals) {
    if (decimals < 0 || decimals > 17) {
        world_mistake(out->world, out->request.site, "the float \"%s\" must have 0 to 17 decimals",
                      name ? name : "");
        return;
    }
    text *digits = &out->world->scratch;
    text_cut(digits, 0);
    text_add_rounded(digits, value, decimals);
    add_value(out, name, &(field){.type = FIELD_FLOAT, .number = decimals}, digits->bytes, digits->size);
}

void ao_field_varies(ao_fields *out) {
    out->next_varies = true;
}

void ao_field_open(ao_fields *out, const char *name, ao_shape shape) {
    if (out->depth + 1 == MAX_FIELD_DEPTH || shape > AO_SET) {
        world_mistake(out->world, out->request.site,
                      "fields must be maps, lists or sets, nested less than %d deep", MAX_FIELD_DEPTH);
        out->too_deep++;
        return;
    }
    const level *parent = &out->levels[out->depth];
    level *opened = &out->levels[out->depth + 1];
    *opened = (level){.field.type = (field_type)shape};
    begin_field(out, &opened->field, name);
    opened->addressable = parent->addressable && opened->field.name;
    if (opened->addressable) opened->path = field_path(field_path(parent->path, "."), opened->field.name);
    out->depth++;
}

static uint64_t sort_key(const field *child) {
    return child->name ? child->name_hash : child->whole;
}

static int by_sort_key(const void *first, const void *second) {
    uint64_t a = sort_key(*(field *const *)first), b = sort_key(*(field *const *)second);
    return (a > b) - (a < b);
}

field *const *field_find(const field *container, uint64_t hash) {
    size_t low = 0, high = container->size;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (sort_key(container->sorted[middle]) < hash)
            low = middle + 1;
        else
            high = middle;
    }
    return low < container->size && sort_key(container->sorted[low]) == hash ? &container->sorted[low] : NULL;
}

static void sort_children(ao_fields *out, field *container) {
    field **sorted = container->sorted = arena_take(out->request.tree, container->size * sizeof(field *));
    for (field *child = container->first; child; child = child->next) *sorted++ = child;
    qsort(container->sorted, container->size, sizeof(field *), by_sort_key);
    for (size_t at = 1; at < container->size && out->request.strict && container->type == FIELD_MAP; at++)
        if (container->sorted[at - 1]->name_hash == container->sorted[at]->name_hash)
            world_mistake(out->world, out->request.site,
                          "the field \"%s\" is written twice in one map; use a list or a set",
                          container->sorted[at]->name);
}

static void seal(ao_fields *out, level *level) {
    field *field = &level->field;
    field->whole = hash_bytes(&field->whole, sizeof field->whole, field->type);
    field->stable = hash_bytes(&field->stable, sizeof field->stable, field->type);
    if (level->addressable) probe(out, level->path, field->whole);
    if (out->request.tree && field->type != FIELD_LIST) sort_children(out, field);
}

void ao_field_close(ao_fields *out) {
    if (out->too_deep) {
        out->too_deep--;
    } else if (!out->depth) {
        world_mistake(out->world, out->request.site, "ao_field_close has no ao_field_open to match");
    } else {
        level *closed = &out->levels[out->depth--];
        seal(out, closed);
        add_to_parent(out, &closed->field);
    }
}

field_result fields_write(ao_world *world, field_request request,
                          void (*write)(const void *subject, ao_fields *out), const void *subject) {
    ao_fields out; /* the deeper levels are set when they are opened */
    out.world = world;
    out.request = request;
    out.next_varies = false;
    out.depth = out.too_deep = out.count = 0;
    out.levels[0] = (level){.field.type = FIELD_MAP, .path = request.path, .addressable = request.probes};
    write(subject, &out);
    if (out.depth) world_mistake(world, request.site, "an ao_field_open has no ao_field_close to match");
    seal(&out, &out.levels[0]);
    field *root = request.tree ? arena_copy(request.tree, &out.levels[0].field, sizeof *root) : NULL;
    return (field_result){out.levels[0].field.stable, root, out.count};
}

static void write_node(const void *subject, ao_fields *out) {
    ao_node *node = (ao_node *)subject;
    if (!node->config.fields || !node->live_state) return;
    visit visit = node_begin_visit(node, NULL);
    node->config.fields(node, out);
    node_end_visit(node, visit);
}

field_result fields_of_node(ao_node *node, field_request request) {
    request.site = node->site;
    request.path = field_path(0, node->config.name);
    return fields_write(node->world, request, write_node, node);
}
