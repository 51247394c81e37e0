/* Threads from their making to their end, and what each has of its own. */
#include "program/libc/libc.h"

#include <sched.h>
#include <setjmp.h>
#include <unwind.h>

enum { DEFAULT_STACK_SIZE = 8 << 20 };

static void run(void *argument) {
    thread *self = argument;
    errno = 0;
    thread_finish(self->function(self->argument));
}

static bool is_stack_taken(size_t index) {
    FOR_EACH_THREAD(each)
        if (each->stack_index == index && !each->has_ended) return true;
    return false;
}

thread *thread_make(void *(*function)(void *argument), void *argument) {
    program *program = the_process->program;
    const code *code = program->code;
    size_t index = 0;
    while (is_stack_taken(index)) index++;
    char *stack = space_stack(program->space, index);
    if (!stack && !index) must_have(NULL);
    if (!stack) return NULL;
    thread *made = process_take(sizeof *made), **last = &the_process->threads;
    made->fiber = (fiber){.stack = stack, .stack_size = STACK_SIZE};
    made->stack_index = index;
    made->id = the_thread ? first_process(program)->id + (pid_t)++first_process(program)->threads_made
                          : the_process->id;
    made->function = function, made->argument = argument;
    made->blocked = the_thread ? the_thread->blocked : 0;
    snprintf(made->name, sizeof made->name, "%s",
             the_thread ? the_thread->name : program->config.arguments[0]);
    /* Sanitizers change the size of the thread-locals, and that must not move what follows in the heap. */
    made->locals = must_have(
        heap_take_aligned(&program->space->heap, round_up(code->locals_size, 256), code->locals_alignment));
    raw_copy(made->locals, code->locals.start, code->locals.size);
    fiber_prepare(&made->fiber, run, made);
    while (*last) last = &(*last)->next;
    the_process->thread_count++;
    return *last = made;
}

void thread_free(thread *freed) {
    thread **link = &the_process->threads, *before = NULL;
    for (; *link != freed; link = &(*link)->next) before = *link;
    *link = freed->next;
    if (the_process->last_run == freed) the_process->last_run = before;
    process_give_back(freed->locals);
    process_give_back(freed->specifics);
    process_give_back(freed);
}

void thread_run_exit_functions(exit_function **latest) {
    for (exit_function *each; (each = *latest); process_give_back(each)) {
        *latest = each->earlier;
        each->function(each->argument);
    }
}

static void destroy_specifics(thread *self) {
    for (int round = 0; round < PTHREAD_DESTRUCTOR_ITERATIONS && self->specifics; round++)
        for (size_t key = 0; key < MOST_KEYS; key++) {
            void *value = self->specifics[key];
            self->specifics[key] = NULL;
            if (value && the_process->libc->keys[key].destroy) the_process->libc->keys[key].destroy(value);
        }
}

void thread_finish(void *result) {
    thread *self = the_thread;
    self->blocks_cancelling = true;
    thread_run_exit_functions(&self->exit_functions);
    destroy_specifics(self);
    if (the_process->thread_count == 1) libc_exit(0);
    the_process->thread_count--;
    self->result = result;
    self->has_ended = true;
    thread_stop();
}

/* C's pthread_cleanup_push() leaves a jump buffer in its frame, which is taken once the frames below it are
 * unwound. */
static _Unwind_Reason_Code stop_at_cleanup(int version, _Unwind_Action actions, uint64_t class,
                                           struct _Unwind_Exception *exception,
                                           struct _Unwind_Context *context, void *unused) {
    (void)version, (void)class, (void)exception, (void)unused;
    __pthread_unwind_buf_t *cleanup = the_thread->cleanup;
    if (cleanup && (actions & _UA_END_OF_STACK || _Unwind_GetCFA(context) > (uintptr_t)cleanup)) {
        the_thread->cleanup = cleanup->__pad[0];
        siglongjmp((void *)cleanup, 1);
    }
    if (actions & _UA_END_OF_STACK) thread_finish(the_thread->result);
    return _URC_NO_REASON;
}

void thread_exit(void *result) {
    the_thread->result = result;
    the_thread->blocks_cancelling = true;
    _Unwind_ForcedUnwind(process_take(sizeof(struct _Unwind_Exception)), stop_at_cleanup, NULL);
    thread_finish(result);
}

CALL(void, pthread_exit, void *result) {
    thread_exit(result);
}

CALL(void, __pthread_register_cancel, __pthread_unwind_buf_t *cleanup) {
    cleanup->__pad[0] = the_thread->cleanup;
    the_thread->cleanup = cleanup;
}

CALL(void, __pthread_unregister_cancel, __pthread_unwind_buf_t *cleanup) {
    the_thread->cleanup = cleanup->__pad[0];
}

CALL(void, __pthread_unwind_next, void) {
    thread_exit(the_thread->result);
}

CALL(int, pthread_create, thread **made, const pthread_attr_t *attributes, void *(*function)(void *),
     void *argument) {
    int state = PTHREAD_CREATE_JOINABLE;
    if (attributes) pthread_attr_getdetachstate(attributes, &state);
    if (!(*made = thread_make(function, argument)))
        refuse("pthread_create for more than the limit of %d threads", MOST_THREADS);
    (*made)->is_detached = state == PTHREAD_CREATE_DETACHED;
    thread_pass_switch("pthread_create");
    return 0;
}

static bool has_ended(void *joined) {
    return ((const thread *)joined)->has_ended;
}

static int join(thread *joined, void **result, int64_t until_us) {
    if (joined == the_thread) return EDEADLK;
    if (joined->is_detached || joined->is_joined) return EINVAL;
    joined->is_joined = true;
    int error =
        -thread_wait_for((thread_wait){"pthread_join", has_ended, joined, until_us, .is_cancellable = true});
    joined->is_joined = false;
    if (error) return error;
    if (result) *result = joined->result;
    thread_free(joined);
    return 0;
}

CALL(int, pthread_join, thread *joined, void **result) {
    return join(joined, result, NEVER);
}

CALL(int, pthread_timedjoin_np, thread *joined, void **result, const struct timespec *until) {
    return join(joined, result, until ? deadline_at(CLOCK_REALTIME, until) : NEVER);
}

CALL(int, pthread_tryjoin_np, thread *joined, void **result) {
    thread_note_poll();
    return joined->has_ended ? join(joined, result, NEVER) : EBUSY;
}

CALL(int, pthread_detach, thread *detached) {
    if (detached->is_detached) return EINVAL;
    detached->is_detached = true;
    if (detached->has_ended) thread_free(detached);
    return 0;
}

CALL(thread *, pthread_self, void) {
    return the_thread;
}

CALL(pid_t, gettid, void) {
    return the_thread->id;
}

CALL(int, pthread_cancel, thread *cancelled) {
    cancelled->is_cancelled = true;
    return 0;
}

CALL(void, pthread_testcancel, void) {
    thread_note_poll();
    if (thread_must_end(the_thread)) thread_exit(PTHREAD_CANCELED);
}

CALL(int, pthread_setcancelstate, int state, int *old) {
    if (state != PTHREAD_CANCEL_ENABLE && state != PTHREAD_CANCEL_DISABLE) return EINVAL;
    if (old) *old = the_thread->blocks_cancelling ? PTHREAD_CANCEL_DISABLE : PTHREAD_CANCEL_ENABLE;
    the_thread->blocks_cancelling = state == PTHREAD_CANCEL_DISABLE;
    return 0;
}

/* An asynchronous cancellation may well come no sooner than a deferred one. */
CALL(int, pthread_setcanceltype, int type, int *old) {
    if (old) *old = PTHREAD_CANCEL_DEFERRED;
    return type == PTHREAD_CANCEL_DEFERRED || type == PTHREAD_CANCEL_ASYNCHRONOUS ? 0 : EINVAL;
}

CALL(int, sched_yield, void) {
    thread_yield();
    thread_note_poll();
    return 0;
}

CALL(int, pthread_setname_np, thread *named, const char *name) {
    if (strlen(name) >= sizeof named->name) return ERANGE;
    memcpy(named->name, name, strlen(name) + 1);
    return 0;
}

CALL(int, pthread_getname_np, thread *named, char *name, size_t size) {
    if (size < sizeof named->name) return ERANGE;
    memcpy(name, named->name, sizeof named->name);
    return 0;
}

/* The real one would read the limit of the real stack. */
CALL(int, pthread_attr_getstacksize, const pthread_attr_t *attributes, size_t *size) {
    void *lowest;
    pthread_attr_getstack(attributes, &lowest, size);
    if (!*size) *size = DEFAULT_STACK_SIZE;
    return 0;
}

CALL(int, pthread_getattr_np, thread *asked, pthread_attr_t *attributes) {
    pthread_attr_init(attributes);
    pthread_attr_setdetachstate(attributes,
                                asked->is_detached ? PTHREAD_CREATE_DETACHED : PTHREAD_CREATE_JOINABLE);
    return pthread_attr_setstack(attributes, asked->fiber.stack, asked->fiber.stack_size);
}

CALL(int, pthread_getschedparam, thread *asked, int *policy, struct sched_param *parameters) {
    (void)asked;
    *policy = SCHED_OTHER;
    parameters->sched_priority = 0;
    return 0;
}

CALL(int, pthread_setschedparam, thread *changed, int policy, const struct sched_param *parameters) {
    (void)changed;
    return (policy == SCHED_FIFO || policy == SCHED_RR) != !!parameters->sched_priority ? EINVAL
           : parameters->sched_priority                                                 ? EPERM
                                                                                        : 0;
}

CALL(int, pthread_key_create, pthread_key_t *key, void (*destroy)(void *)) {
    for (*key = 0; *key < MOST_KEYS; ++*key) {
        if (the_process->libc->keys[*key].is_used) continue;
        the_process->libc->keys[*key] = (thread_key){true, destroy};
        return 0;
    }
    return EAGAIN;
}
ALIAS(__pthread_key_create, pthread_key_create);

static bool is_key(pthread_key_t key) {
    return key < MOST_KEYS && the_process->libc->keys[key].is_used;
}

CALL(int, pthread_key_delete, pthread_key_t key) {
    if (!is_key(key)) return EINVAL;
    the_process->libc->keys[key] = (thread_key){0};
    FOR_EACH_THREAD(each)
        if (each->specifics) each->specifics[key] = NULL;
    return 0;
}

CALL(void *, pthread_getspecific, pthread_key_t key) {
    return key < MOST_KEYS && the_thread->specifics ? the_thread->specifics[key] : NULL;
}

CALL(int, pthread_setspecific, pthread_key_t key, void *value) {
    if (!is_key(key)) return EINVAL;
    if (!the_thread->specifics) the_thread->specifics = process_take(MOST_KEYS * sizeof(void *));
    the_thread->specifics[key] = value;
    return 0;
}

/* Its argument is a module's number and an offset, and a program is one module. */
CALL(void *, __tls_get_addr, const size_t *index) {
    return the_thread->locals + index[1];
}

CALL(int, __cxa_thread_atexit_impl, void (*function)(void *), void *argument) {
    exit_function *added = process_take(sizeof *added);
    *added = (exit_function){function, argument, the_thread->exit_functions};
    the_thread->exit_functions = added;
    return 0;
}
