/* A process's way from main() to exit(), and its children. */
#include "program/libc/libc.h"

#include <sys/wait.h>

long finish(long result) {
    thread_note_call();
    if (result >= 0) return result;
    if (result == -EAGAIN) thread_note_poll();
    errno = (int)-result;
    return -1;
}

int call_succeeds(void) {
    return 0;
}

void *libc_run_main(void *unused) {
    (void)unused;
    const node_table *table = program_table();
    span list = the_process->program->code->initializers;
    int count;
    char **arguments = environment_open(&count);
    *table->name = *table->short_name = arguments[0];
    streams_open_standard();
    for (size_t at = 0; at < list.size / sizeof(initializer *); at++)
        ((initializer **)list.start)[at](count, arguments, *table->environment);
    libc_exit(table->main(count, arguments, *table->environment));
}

CALL(_Noreturn void, _exit, int status) {
    thread_note_call();
    process_end(W_EXITCODE(status & 0xff, 0));
}
ALIAS(_Exit, _exit);

void libc_exit(int status) {
    span list = the_process->program->code->finalizers;
    thread_run_exit_functions(&the_thread->exit_functions);
    thread_run_exit_functions(&the_process->libc->exit_functions);
    for (size_t at = list.size / sizeof(any_function *); at--;) ((any_function **)list.start)[at]();
    streams_flush_all();
    simulated__exit(status);
}

CALL(void, exit, int status) {
    libc_exit(status);
}

CALL(int, __cxa_atexit, void (*function)(void *), void *argument) {
    exit_function *added = process_take(sizeof *added);
    *added = (exit_function){function, argument, the_process->libc->exit_functions};
    the_process->libc->exit_functions = added;
    return 0;
}
SUCCEEDS(__cxa_finalize);

/* A handler of SIGABRT could only hide where it happened. */
CALL(void, abort, void) {
    thread_note_call();
    process_fail(AO_DIED, "ABRT", "%s called abort()", ao_name(the_machine->node));
}

CALL(void, __assert_fail, const char *condition) {
    thread_note_call();
    process_fail(AO_DIED, "assertion", "%s failed the assertion `%s`", ao_name(the_machine->node), condition);
}

/* ---- Children ---- */

typedef struct fork_functions {
    any_function *before, *in_parent, *in_child;
    struct fork_functions *earlier;
} fork_functions;

CALL(int, __register_atfork, any_function *before, any_function *in_parent, any_function *in_child) {
    fork_functions *added = process_take(sizeof *added);
    *added = (fork_functions){before, in_parent, in_child, the_process->libc->fork_functions};
    the_process->libc->fork_functions = added;
    return 0;
}

static void run_after_fork(const fork_functions *latest, bool is_child) {
    if (!latest) return;
    run_after_fork(latest->earlier, is_child);
    any_function *function = is_child ? latest->in_child : latest->in_parent;
    if (function) function();
}

CALL(pid_t, fork, void) {
    if (!the_process->program->config.may_fork)
        refuse("fork. A program that goes into the background has a setting that keeps it in the foreground. "
               "If it "
               "needs children, set `may_fork`");
    if (the_process->libc->shared_pages) refuse("fork while it has a shared mapping, which is not simulated");
    for (const fork_functions *each = the_process->libc->fork_functions; each; each = each->earlier)
        if (each->before) each->before();
    the_thread->wants_fork = true;
    thread_yield();
    const process *child = the_thread->child;
    if (!child) refuse("fork for more than the limit of %d processes", MOST_PROCESSES);
    if (child == the_process) the_thread->id = child->id;
    run_after_fork(the_process->libc->fork_functions, child == the_process);
    return child == the_process ? 0 : child->id;
}

/* One that has ended comes first. A child that has been waited for has no parent. */
static process *find_child(pid_t id) {
    process *found = NULL;
    for (process *each = first_process(the_process->program); each; each = each->next)
        if (each->parent == the_process && (id <= 0 || each->id == id) && (!found || !found->has_ended))
            found = each;
    return found;
}

static bool has_no_child_to_wait_for(void *id) {
    const process *child = find_child(*(const pid_t *)id);
    return !child || child->has_ended;
}

CALL(pid_t, wait4, pid_t id, int *status, int options, struct rusage *usage) {
    int error = options & WNOHANG
                    ? 0
                    : thread_wait_for((thread_wait){"wait", has_no_child_to_wait_for, &id, NEVER,
                                                    UNLESS_RESTARTED, true, true, .handle = NULL});
    process *child = find_child(id);
    if (error || !child) return finish_int(error ? error : -ECHILD);
    if (!child->has_ended) {
        thread_note_poll();
        return 0;
    }
    if (status) *status = child->status;
    if (usage) *usage = (struct rusage){0};
    child->parent = NULL;
    return child->id;
}

CALL(pid_t, wait3, int *status, int options, struct rusage *usage) {
    return simulated_wait4(-1, status, options, usage);
}

CALL(pid_t, waitpid, pid_t id, int *status, int options) {
    return simulated_wait4(id, status, options, NULL);
}

CALL(pid_t, wait, int *status) {
    return simulated_wait4(-1, status, 0, NULL);
}

CALL(pid_t, getpid, void) {
    return the_process->id;
}

CALL(pid_t, getppid, void) {
    return the_process->parent && !the_process->parent->has_ended ? the_process->parent->id : 1;
}

CALL(pid_t, getpgrp, void) {
    return first_process(the_process->program)->id;
}
