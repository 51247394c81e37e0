/* Stack switching, announced to AddressSanitizer where that is linked. */
#include "kit/fiber.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

enum { STACK_SIZE = 8 << 20 };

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

static void run_current(void);

#ifdef __x86_64__
/* ucontext makes a system call for the signal mask at each switch, which costs more than most handlers. */
void anyorder_switch_stacks(fiber_context *from, const fiber_context *to);
__asm__(".pushsection .text\n"
        ".local anyorder_switch_stacks\n"
        "anyorder_switch_stacks:\n"
        "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15; push %rax\n"
        "stmxcsr (%rsp); fnstcw 4(%rsp)\n"
        "mov %rsp, (%rdi); mov (%rsi), %rsp\n"
        "ldmxcsr (%rsp); fldcw 4(%rsp)\n"
        "pop %rax; pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "ret\n"
        ".popsection\n");
#define switch_context anyorder_switch_stacks

/* The return address of 0 above run_current() is where unwinders stop. */
static void make_context(fiber *fiber) {
    uintptr_t first_frame[] = {UINT64_C(0x037f00001f80), 0, 0, 0, 0, 0, 0, (uintptr_t)run_current, 0};
    fiber->own =
        memcpy(fiber->stack + fiber->stack_size - sizeof first_frame, first_frame, sizeof first_frame);
}
#else
/* Not swapcontext(), for which AddressSanitizer forgets the redzones of the whole stack. */
static void switch_context(ucontext_t *from, const ucontext_t *to) {
    volatile bool is_back = false;
    getcontext(from);
    if (is_back) return;
    is_back = true;
    setcontext(to);
}

static void make_context(fiber *fiber) {
    getcontext(&fiber->own);
    fiber->own.uc_stack = (stack_t){.ss_sp = fiber->stack, .ss_size = fiber->stack_size};
    fiber->own.uc_link = NULL;
    makecontext(&fiber->own, run_current, 0);
}
#endif

static void run_current(void) {
    fiber *fiber = current;
    end_switch(NULL, &fiber->caller_stack, &fiber->caller_size);
    fiber->run(fiber->argument);
    begin_switch(NULL, fiber->caller_stack, fiber->caller_size);
    switch_context(&fiber->own, &fiber->caller);
}

void fiber_resume(fiber *fiber) {
    void *fake_stack = NULL;
    current = fiber;
    fiber->is_suspended = false;
    begin_switch(&fake_stack, fiber->stack, fiber->stack_size);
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
char *fiber_map_stack(char *at, size_t size) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_GROWSDOWN | MAP_NORESERVE |
                (at ? MAP_FIXED_NOREPLACE : 0);
    char *guard = mmap(at ? at - FIBER_GUARD_SIZE : NULL, FIBER_GUARD_SIZE + size, PROT_NONE, flags, -1, 0);
    if (guard == MAP_FAILED || mprotect(guard + FIBER_GUARD_SIZE, size, PROT_READ | PROT_WRITE)) return NULL;
    return guard + FIBER_GUARD_SIZE;
}

void fiber_prepare(fiber *fiber, void (*run)(void *argument), void *argument) {
    fiber->run = run;
    fiber->argument = argument;
    make_context(fiber);
}

bool fiber_start(fiber *fiber, void (*run)(void *argument), void *argument) {
    if (!fiber->stack) fiber->stack = fiber_map_stack(NULL, fiber->stack_size = STACK_SIZE);
    if (!fiber->stack) return false;
    fiber_prepare(fiber, run, argument);
    fiber_resume(fiber);
    return true;
}

void fiber_discard(fiber *fiber) {
    if (!fiber->is_suspended) return;
    fiber->is_suspended = false;
    if (!__asan_unpoison_memory_region) return;
    __asan_unpoison_memory_region(fiber->deepest - 1024,
                                  (size_t)(fiber->stack + fiber->stack_size - fiber->deepest) + 1024);
    /* The sanitizer frees a fiber's locals only when told that it leaves for good; so it is told of a visit.
     */
    void *fake_stack = NULL;
    begin_switch(&fake_stack, fiber->stack, fiber->stack_size);
    end_switch(fiber->fake_stack, &fiber->caller_stack, &fiber->caller_size);
    begin_switch(NULL, fiber->caller_stack, fiber->caller_size);
    end_switch(fake_stack, NULL, NULL);
}

void fiber_free(fiber *fiber) {
    fiber_discard(fiber);
    if (fiber->stack) munmap(fiber->stack - FIBER_GUARD_SIZE, FIBER_GUARD_SIZE + fiber->stack_size);
}
