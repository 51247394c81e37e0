/* Recorded fields as text, and the differences between two trees of them. */
#ifndef CHECK_DIFF_H
#define CHECK_DIFF_H

#include "check/fields.h"

/* A long value is abridged. */
void field_print(text *out, const field *field);
/* The node that a path starts with. NULL comes with a mistake. */
ao_node *node_of_path(ao_world *world, ao_site site, const char *path);
/* The field at the rest of a path, which is empty or starts with a dot or a list's [INDEX]. NULL if absent.
 */
const field *field_at(const field *root, const char *path);

typedef enum diff_mode {
    DIFF_STABLE, /* what the digest sees */
    DIFF_WHOLE,
    DIFF_STATE /* the same, but an empty map is not told from an absent one */
} diff_mode;

typedef struct differ {
    diff_mode mode;
    /* An absent value is "". */
    void (*found)(void *user, const char *path, const char *before, const char *after);
    void *user;
    text path;
} differ;

/* Either field may be NULL, for absent. Paths start with `differ->path`. */
void fields_diff(differ *differ, const field *before, const field *after);

#endif
