/* A second stack that a handler can switch to and back from. */
#ifndef KIT_FIBER_H
#define KIT_FIBER_H

#include <stdbool.h>
#include <stddef.h>
#include <ucontext.h>

/* A zeroed fiber has no stack yet. */
typedef struct fiber {
    char *stack;
    void (*run)(void *argument);
    void *argument;
    bool is_suspended;
    ucontext_t own, caller;
    /* For AddressSanitizer. */
    void *fake_stack;
    const void *caller_stack;
    size_t caller_size;
    char *deepest; /* of the frames that are live while it is suspended */
} fiber;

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
