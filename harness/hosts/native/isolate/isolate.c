/* Per-node globals. The build gathers those of the node sources into one section, and this swaps its
 * contents. */
#include "isolate.h"

#include <anyorder/isolate.h>

#include <string.h>
#include <unistd.h>

/* The section's ends are aligned to these. Copying by hand passes over AddressSanitizer's redzones, where
 * memcpy() would report them. */
typedef char chunk __attribute__((vector_size(16), may_alias));
typedef void (*constructor)(void);

extern chunk __start_anyorder_globals[] __attribute__((weak)),
    __stop_anyorder_globals[] __attribute__((weak));
extern constructor __start_anyorder_constructors[] __attribute__((weak)),
    __stop_anyorder_constructors[] __attribute__((weak));

isolate *isolate_entered;
extern isolate *anyorder_entered SAME_AS(isolate_entered); /* for the guards that the build writes */
static isolate *in_place;
static chunk *first_globals;

static size_t globals_size(void) {
    return (uintptr_t)__stop_anyorder_globals - (uintptr_t)__start_anyorder_globals;
}

__attribute__((no_sanitize_address)) static void copy_globals(volatile chunk *to, const chunk *from) {
    for (size_t at = 0, count = globals_size() / sizeof(chunk); at < count; at++) to[at] = from[at];
}

/* After the sanitizers' constructors, which write to the section too. */
__attribute__((constructor)) static void keep_first_globals(void) {
    first_globals = ao_allocate(NULL, globals_size());
    copy_globals(first_globals, __start_anyorder_globals);
}

/* They stay in place after the node has left, as it is often the next to enter. */
static void enter(ao_node *node, void *user) {
    (void)node;
    isolate *isolate = isolate_entered = user;
    if (in_place == isolate) return;
    if (in_place) {
        copy_globals(in_place->globals, __start_anyorder_globals);
        in_place->library.next_argument = optind;
    }
    optind = isolate->is_fresh ? 1 : isolate->library.next_argument;
    copy_globals(__start_anyorder_globals, isolate->is_fresh ? first_globals : isolate->globals);
    isolate->is_fresh = false;
    in_place = isolate;
}

static void leave(ao_node *node, void *user) {
    (void)node, (void)user;
    isolate_entered = NULL;
}

static void forget(isolate *isolate) {
    if (in_place == isolate) in_place = NULL;
    isolate->is_fresh = true;
    memset(&isolate->library, 0, sizeof isolate->library);
    blocks_release(&isolate->heap);
}

/* Constructors run now, and not at the next entry, whose time depends on whether the run is traced. */
static void reset(ao_node *node, void *isolate) {
    forget(isolate);
    if ((uintptr_t)__start_anyorder_constructors == (uintptr_t)__stop_anyorder_constructors) return;
    enter(node, isolate);
    for (const constructor *next = __start_anyorder_constructors; next < __stop_anyorder_constructors; next++)
        (*next)();
    leave(node, isolate);
}

static void destroy(void *user) {
    isolate *isolate = user;
    forget(isolate);
    free(isolate->heap.slots);
    free(isolate->globals);
    free(isolate);
}

ao_node *ao_isolate(ao_node *node) {
    isolate *isolate = memset(ao_allocate(NULL, sizeof *isolate), 0, sizeof *isolate);
    isolate->node = node;
    isolate->globals = ao_allocate(NULL, globals_size());
    ao_on_destroy(ao_current_world(), destroy, isolate);
    ao_add_memory(node, (ao_memory){.enter = enter, .leave = leave, .reset = reset, .user = isolate});
    return node;
}

isolate *isolate_required(const char *function) {
    if (isolate_entered) return isolate_entered;
    if (ao_self())
        ao_end_run((ao_site){0}, AO_MISTAKE, NULL,
                   "node code called %s() as %s, which is not isolated: pass it to ao_isolate()", function,
                   ao_name(ao_self()));
    else
        ao_end_run(
            (ao_site){0}, AO_MISTAKE, NULL,
            "node code called %s() outside any node: run it from a node's callbacks, or through ao_visit()",
            function);
    return NULL;
}
