/* Stack switching with ucontext, announced to AddressSanitizer where that is linked. */
#include "kit/fiber.h"

#include <sys/mman.h>

enum { STACK_SIZE = 8 << 20, GUARD_SIZE = 1 << 20 };

void __sanitizer_start_switch_fiber(void **fake_stack, const void *stack, size_t size) __attribute__((weak));
void __sanitizer_finish_switch_fiber(void *fake_stack, const void **stack, size_t *size)
    __attribute__((weak));
void __asan_unpoison_memory_region(const volatile void *start, size_t size) __attribute__((weak));

static fiber *current;

fiber *fiber_current(void) {
    return current;
}

static void begin_switch(void **fake_stack, const void *stack, size_t size) {
    if (__sanitizer_start_switch_fiber) __sanitizer_start_switch_fiber(fake_stack, stack, size);
}

static void end_switch(void *fake_stack, const void **stack, size_t *size) {
    if (__sanitizer_finish_switch_fiber) __sanitizer_finish_switch_fiber(fake_stack, stack, size);
}

/* Not swapcontext(), for which AddressSanitizer forgets the redzones of the whole stack. */
static void switch_context(ucontext_t *from, const ucontext_t *to) {
    volatile bool is_back = false;
    getcontext(from);
    if (is_back) return;
    is_back = true;
    setcontext(to);
}

static void run_current(void) {
    fiber *fiber = current;
    end_switch(NULL, &fiber->caller_stack, &fiber->caller_size);
    fiber->run(fiber->argument);
    begin_switch(NULL, fiber->caller_stack, fiber->caller_size);
    setcontext(&fiber->caller);
}

void fiber_resume(fiber *fiber) {
    void *fake_stack = NULL;
    current = fiber;
    fiber->is_suspended = false;
    begin_switch(&fake_stack, fiber->stack, STACK_SIZE);
    switch_context(&fiber->caller, &fiber->own);
    end_switch(fake_stack, NULL, NULL);
    current = NULL;
}

void fiber_yield(fiber *fiber) {
    fiber->is_suspended = true;
    fiber->deepest = __builtin_frame_address(0);
    begin_switch(&fiber->fake_stack, fiber->caller_stack, fiber->caller_size);
    switch_context(&fiber->own, &fiber->caller);
    end_switch(fiber->fake_stack, &fiber->caller_stack, &fiber->caller_size);
}

/* MAP_GROWSDOWN has the kernel count it as a stack, and not, used or unused, against the limit on data. */
static bool map_stack(fiber *fiber) {
    char *guard = mmap(NULL, GUARD_SIZE + STACK_SIZE, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_GROWSDOWN | MAP_NORESERVE, -1, 0);
    if (guard == MAP_FAILED || mprotect(guard + GUARD_SIZE, STACK_SIZE, PROT_READ | PROT_WRITE)) return false;
    fiber->stack = guard + GUARD_SIZE;
    return true;
}

bool fiber_start(fiber *fiber, void (*run)(void *argument), void *argument) {
    if (!fiber->stack && !map_stack(fiber)) return false;
    fiber->run = run;
    fiber->argument = argument;
    getcontext(&fiber->own);
    fiber->own.uc_stack = (stack_t){.ss_sp = fiber->stack, .ss_size = STACK_SIZE};
    fiber->own.uc_link = NULL;
    makecontext(&fiber->own, run_current, 0);
    fiber_resume(fiber);
    return true;
}

void fiber_discard(fiber *fiber) {
    if (!fiber->is_suspended) return;
    fiber->is_suspended = false;
    if (!__asan_unpoison_memory_region) return;
    __asan_unpoison_memory_region(fiber->deepest - 1024,
                                  (size_t)(fiber->stack + STACK_SIZE - fiber->deepest) + 1024);
    /* The sanitizer frees a fiber's locals only when told that it leaves for good; so it is told of a visit.
     */
    void *fake_stack = NULL;
    begin_switch(&fake_stack, fiber->stack, STACK_SIZE);
    end_switch(fiber->fake_stack, &fiber->caller_stack, &fiber->caller_size);
    begin_switch(NULL, fiber->caller_stack, fiber->caller_size);
    end_switch(fake_stack, NULL, NULL);
}

void fiber_free(fiber *fiber) {
    fiber_discard(fiber);
    if (fiber->stack) munmap(fiber->stack - GUARD_SIZE, GUARD_SIZE + STACK_SIZE);
}
