/* A node's own copy of a program, with its calls to the system bound to the simulation. */
#ifndef PROGRAM_CODE_H
#define PROGRAM_CODE_H

#include "kit/image.h"
#include "program/load/elf_file.h"
#include "program/node_format.h"

#include <anyorder/host.h>

typedef void initializer(int argc, char **argv, char **environment);

/* A place in the code's tables that holds where a thread-local is, from the real thread's pointer. */
typedef struct local_slot {
    uintptr_t *place;
    size_t offset;
} local_slot;

typedef struct span {
    char *start;
    size_t size;
} span;

/* It lasts as long as the process. */
typedef struct code {
    const char *path;
    size_t number;
    int file; /* that holds the copy */
    span whole, locals, initializers, finalizers;
    span data[2]; /* all that the program can write, but for the coverage counters */
    span counters;
    size_t locals_size, locals_alignment;
    ao_text local_slots, registered_globals;
    const node_table *table;
    void *library;
    image pristine;
    struct code *next;
} code;

/* Reads a .node file. False comes with a problem. */
bool node_file_read(const char *path, elf_file *file, ao_text *problem);
/* Calls `visit` with each name that the file needs and that is neither simulated nor pure. */
void node_file_each_refused(elf_file file, void (*visit)(const char *name, bool is_variable, void *user),
                            void *user);

/* The copy that nodes with that number share, in all worlds. NULL comes with a problem. */
code *code_load(const char *path, size_t number, ao_text *problem);
/* For thread-locals of the kind that is reached without a call. */
void code_use_locals(const code *code, const char *locals);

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
