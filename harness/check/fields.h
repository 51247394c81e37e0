/* The one field writer. It always hashes, and on request also records a tree for diffs and traces. */
#ifndef CHECK_FIELDS_H
#define CHECK_FIELDS_H

#include "sim/world.h"

enum { MAX_FIELD_DEPTH = 64 };

/* Digests depend on these numbers. */
typedef enum field_type {
    FIELD_MAP = AO_MAP,
    FIELD_LIST = AO_LIST,
    FIELD_SET = AO_SET,
    FIELD_NULL,
    FIELD_INT,
    FIELD_FLOAT,
    FIELD_TEXT,
    FIELD_BYTES
} field_type;

typedef struct field {
    field_type type;
    bool varies;
    bool is_boolean, is_list; /* a text or a map that is shown as such; see anyorder/interpreter.h */
    const char *name;         /* NULL outside a map */
    uint64_t name_hash;
    uint64_t whole, stable; /* hashes of the value, with and without what varies inside it */
    int64_t number;         /* an integer, or a float's decimals */
    const char *bytes;      /* text, bytes, or a float as text */
    size_t size;            /* of those, or the number of children */
    struct field *first, *next;
    struct field **sorted; /* the children of a map by name hash, or of a set by value hash */
} field;

static inline bool field_is_container(const field *field) {
    return field->type <= FIELD_SET;
}

/* The hash of the field at a path, noted while hashing. */
typedef struct field_probe {
    bool present;
    uint64_t hash;
} field_probe;

typedef struct field_request {
    ao_site site;        /* where mistakes are reported */
    arena *tree;         /* record into this, if it is set */
    bool strict;         /* while recording, a name used twice in a map is a mistake */
    bool as_hashed;      /* no text is recorded as a boolean, and no map as a list */
    const table *probes; /* by field_path_key() */
    uint64_t path;       /* of the root, for those */
} field_request;

typedef struct field_result {
    uint64_t digest;
    field *root; /* if recorded */
    size_t count;
} field_result;

field_result fields_write(ao_world *world, field_request request,
                          void (*write)(const void *subject, ao_fields *out), const void *subject);
/* Enters the node's memory and calls its fields callback. */
field_result fields_of_node(ao_node *node, field_request request);

/* Extends a path's hash by more of its text. */
uint64_t field_path(uint64_t path, const char *more);
static inline uint64_t field_path_key(uint64_t path) {
    return hash_mix(path);
}
/* The child of a map with that name, or the first of a set with that value; else NULL. */
field *const *field_find(const field *container, uint64_t hash);
void text_add_rounded(text *out, double value, int decimals);

#endif
