/* The model's files: where their paths start, and those that this process has compiled. */
#ifndef KIT_SOURCE_H
#define KIT_SOURCE_H

#include "kit/memory.h"

enum { MAX_FILE_SIZE = 64 << 20 };

typedef struct source {
    const char *path;
    ao_text bytecode;
    uint64_t hash;
    bool is_built_in;
    bool is_library;                          /* traces and coverage pass over it */
    ao_text line_counts;                      /* a uint64_t for each line, if they are being counted */
    void (*list_code)(struct source *source); /* calls coverage_note_code() for each line that can run */
    struct source *next;
} source;

/* Paths in the model's code start at this file's folder. */
void source_set_model_file(const char *path);
const char *source_model_file(void);
/* The path from the working folder. It lasts as long as the process. */
const char *source_resolve(const char *path);
/* The file's content, valid until the next call. NULL, with errno set, if it cannot be read or is too large.
 */
const ao_text *source_read(const char *resolved_path);

/* A hash that is the same whatever the file's line ends and byte order mark. False comes with errno. */
bool source_hash_rules(const char *resolved_path, uint64_t *hash);

/* The caller then fills in the bytecode. */
source *source_add(const char *path, const char *text, size_t size, void (*list_code)(source *source));
source *source_find(const char *path);
/* The first that was added. */
source *source_first(void);

#endif
