/* Gathers the fields in which a failing run differs from what was expected, and adds them to its trace. */
#ifndef CHECK_MISMATCH_H
#define CHECK_MISMATCH_H

#include "check/diff.h"

/* Start with {.world = ...}. */
typedef struct mismatch {
    ao_world *world;
    size_t count;
    text first_path;
    text first; /* the first difference, in words */
} mismatch;

void mismatch_add(mismatch *mismatch, const char *path, const char *expected, const char *actual);
void mismatch_compare(mismatch *mismatch, diff_mode mode, const char *path, const field *expected,
                      const field *actual);
void mismatch_free(mismatch *mismatch);

#endif
