/* A script that this process has compiled: a bundle, a script of a page, or a file of the library. Each
 * statement of the user's own code has a probe, which calls the global $ao, if that is set, with a mark. */
#ifndef JS_UNIT_H
#define JS_UNIT_H

#include "js/load/source_map.h"

typedef struct unit {
    const char *name; /* in call stacks */
    ao_text text, bytecode;
    const char *path;   /* of a script that is no bundle */
    source_map map;     /* of a bundle */
    ao_text insertions; /* the probes, in order */
    struct unit *next;
} unit;

/* The table that the build makes of the library. It ends with {0}. */
typedef struct library_file {
    const char *name, *text;
} library_file;
extern const library_file library_files[];

/* The first two give NULL with a problem. `text` stands in the file at `path`, with blank lines before it in
 * the place of the rest; for a module it may be NULL, to mean the whole file. */
const unit *unit_of_module(const char *path, const char *text, ao_text *problem);
const unit *unit_of_script(const char *path, const char *text, ao_text *problem);
/* NULL if there is none. It is a function like a bundle. */
const unit *unit_of_library(const char *name);
/* From now on, functions keep their text, and a bundle has module.evaluate(text) to run text in its scope. */
void units_keep_text(void);

/* For a frame of a call stack, whose line and column count from 1. No file for the library's. */
ao_site unit_locate(const char *name, size_t name_size, position place);

#endif
