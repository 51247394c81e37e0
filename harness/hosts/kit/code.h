/* A copy of a shared object that is a node's own, and in which the host decides what each outside name means.
 */
#ifndef KIT_CODE_H
#define KIT_CODE_H

#include "kit/elf_file.h"
#include "kit/image.h"

#include <anyorder/host.h>

typedef void any_function(void);
typedef void initializer(int argc, char **argv, char **environment);

typedef struct binder {
    any_function *(*replacement)(const char *name); /* or NULL */
    bool (*is_real)(const char *name);              /* then the dynamic linker binds it */
    void (*refuse)(const char *name);               /* is called in place of any other, and must not return */
} binder;

/* A place in the code's tables that holds where a thread-local is, from the real thread's pointer. */
typedef struct local_slot {
    uintptr_t *place;
    size_t offset;
} local_slot;

typedef struct span {
    char *start;
    size_t size;
} span;

typedef struct code {
    const char *path;
    int file; /* that holds the copy */
    span whole, locals, initializers, finalizers;
    span data[2]; /* all that it can write, but for the coverage counters */
    span counters, thunks;
    size_t locals_size, locals_alignment;
    ao_text local_slots;
    void *library;
    image pristine; /* its data before any of it has run */
} code;

/* Calls `visit` with each name that the file needs and that is neither replaced nor real. */
void code_each_refused(elf_file file, const binder *binder,
                       void (*visit)(const char *name, bool is_variable, void *user), void *user);

/* Maps a copy of the file, whose bytes it changes, into a zeroed `code`. None of it has run. False comes with
 * a problem. */
bool code_map(code *code, const char *path, elf_file file, const binder *binder, ao_text *problem);
void code_unmap(code *code);
void code_save_data(const code *code, image *image);
/* For thread-locals of the kind that is reached without a call. */
void code_use_locals(const code *code, const char *locals);

/* Whether libc's own will do, since it works on its arguments alone. */
bool name_is_pure(const char *name);

#endif
