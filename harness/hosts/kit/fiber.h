/* A second stack that a handler can switch to and back from. */
#ifndef KIT_FIBER_H
#define KIT_FIBER_H

#include <stdbool.h>
#include <stddef.h>
#include <ucontext.h>

#ifdef __x86_64__
typedef void *fiber_context; /* the stack pointer, above which lie the registers */
#else
typedef ucontext_t fiber_context;
#endif

/* A zeroed fiber has no stack yet. */
typedef struct fiber {
    char *stack;
    size_t stack_size;
    void (*run)(void *argument);
    void *argument;
    bool is_suspended;
    fiber_context own, caller;
    /* For AddressSanitizer. */
    void *fake_stack;
    const void *caller_stack;
    size_t caller_size;
    char *deepest; /* of the frames that are live while it is suspended */
} fiber;

/* Maps a stack with a guard below it, at that address if it is not NULL. NULL if there is no room. */
char *fiber_map_stack(char *at, size_t size);
enum { FIBER_GUARD_SIZE = 1 << 20 };

/* Has the first fiber_resume() call `run`, on the stack that the fiber has been given. */
void fiber_prepare(fiber *fiber, void (*run)(void *argument), void *argument);

/* These two return when the fiber yields or ends. False if there is no memory for a stack. */
bool fiber_start(fiber *fiber, void (*run)(void *argument), void *argument);
void fiber_resume(fiber *fiber);
void fiber_yield(fiber *fiber);
/* The one whose stack is in use, or NULL. */
fiber *fiber_current(void);
/* Forgets its frames without unwinding them. */
void fiber_discard(fiber *fiber);
void fiber_free(fiber *fiber);

#endif
