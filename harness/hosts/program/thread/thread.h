/* A program's threads: fibers, each of which runs until it waits in a simulated call. */
#ifndef PROGRAM_THREAD_H
#define PROGRAM_THREAD_H

#include "kit/fiber.h"
#include "program/process.h"

#include <pthread.h>

enum { MOST_KEYS = 128, THREAD_NAME_SIZE = 16 };

typedef enum interruption { NOT_BY_SIGNALS, UNLESS_RESTARTED, BY_ANY_HANDLER } interruption;

typedef struct thread_wait {
    const char *call;
    bool (*is_over)(
        void *argument); /* may be NULL; it is asked from another stack, and must change nothing */
    void *argument;
    int64_t until_us; /* on the monotonic clock */
    interruption interruption;
    bool is_for_machine; /* only a change of the machine ends it, and else only a thread can */
    bool is_cancellable;
    bool wakes_at_cancel;         /* then it is over, and the caller ends the thread */
    const pthread_mutex_t *mutex; /* that it waits to own */
    handle *handle;               /* that it holds open meanwhile */
} thread_wait;

typedef struct exit_function {
    void (*function)(void *argument);
    void *argument;
    struct exit_function *earlier;
} exit_function;

/* It lies in the program's heap, and is its own pthread_t. */
typedef struct thread {
    fiber fiber;
    size_t stack_index;
    pid_t id;
    void *(*function)(void *argument);
    void *argument, *result;
    bool has_ended, is_detached, is_joined, is_cancelled, blocks_cancelling, wants_fork;
    const thread_wait *wait; /* NULL if it can run */
    uint64_t seen_changes;
    call_stack *wanted_stack; /* it has been resumed only to fill this in */
    process *child;           /* that it has forked */

    unsigned locks_held;
    const pthread_mutex_t *outer_lock; /* the first of them */

    uint64_t changes_at_poll;
    uint32_t polls;
    int64_t poll_pause_us;

    char *locals;
    void **specifics;
    exit_function *exit_functions;
    __pthread_unwind_buf_t *cleanup;
    signal_set blocked, pending;
    char name[THREAD_NAME_SIZE];
    struct thread *next;
} thread;

extern thread *the_thread;

static inline bool thread_must_end(const thread *thread) {
    return thread->is_cancelled && !thread->blocks_cancelling;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): an argument is a declaration */
#define FOR_EACH_THREAD(each) for (thread *each = the_process->threads; each; each = each->next)
/* NOLINTEND(bugprone-macro-parentheses) */

/* NULL if the process may have no more. */
thread *thread_make(void *(*function)(void *argument), void *argument);
/* Forgets one that has ended. */
void thread_free(thread *thread);
/* Runs its destructors, and ends it. */
_Noreturn void thread_finish(void *result);
/* Unwinds its stack first. */
_Noreturn void thread_exit(void *result);
void thread_run_exit_functions(exit_function **latest);

/* ---- On the harness's stack, for the_process ---- */

/* Runs threads until all wait, the process has ended or what it does no longer counts. */
void threads_run(void);
void threads_keep_only(thread *kept);
void threads_let_go_of_handles(void);
void thread_save_stack(const thread *thread, image *image);

/* ---- On a thread's stack ---- */

/* 0 once it is over, else -ETIMEDOUT or -EINTR. */
int thread_wait_for(thread_wait wait);
/* Lets the others run. */
void thread_yield(void);
/* It never runs again. */
_Noreturn void thread_stop(void);
/* A point where the schedule may hold the thread up, so that others get ahead of it. */
void thread_pass_switch(const char *call);
/* The thread has asked for something without waiting for it. Time passes if it goes on so. */
void thread_note_poll(void);
/* It is in a call, which ends here if the node has crashed. Time passes after very many. */
void thread_note_call(void);

/* ---- Signals ---- */

static inline signal_set signal_bit(int number) {
    return (signal_set)1 << (number - 1);
}

void signal_send(process *process, int number);
/* To the_thread, which takes it at once unless it is blocked. */
void signal_raise(int number);
bool thread_has_signal(const thread *thread);
/* Runs the_thread's handlers, and returns the weakest interruption that they amount to. */
interruption thread_take_signals(void);
signal_set signal_set_of(const sigset_t *set);
void signals_follow_alarm(void);

#endif
