/* A .node file, and a node's own copy of the program in it. */
#ifndef PROGRAM_NODE_FILE_H
#define PROGRAM_NODE_FILE_H

#include "kit/code.h"
#include "program/node_format.h"

extern const binder program_binder;

/* False comes with a problem. */
bool node_file_read(const char *path, elf_file *file, ao_text *problem);

/* The copy that nodes with that number share, in all worlds. It lasts as long as the process. NULL comes with
 * a problem. */
const code *node_file_load(const char *path, size_t number, const node_table **table, ao_text *problem);

enum { MOST_FRAMES = 24 };

typedef struct call_stack {
    void *frames[MOST_FRAMES];
    int count;
} call_stack;

/* Adds a line for each frame that has a source, and returns the innermost that is outside /usr. */
ao_site code_describe_stack(const code *code, const call_stack *stack, ao_text *out);

/* What a call of a name that is not simulated leads to. */
_Noreturn void refuse_call(const char *name);

#endif
