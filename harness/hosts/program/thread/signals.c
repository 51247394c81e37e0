/* Signals, which come from the process, its relatives or the model. A handler runs inside a simulated call.
 */
#include "program/libc/libc.h"

#include <sys/signalfd.h>
#include <sys/time.h>
#include <ucontext.h>

#define UNCATCHABLE (signal_bit(SIGKILL) | signal_bit(SIGSTOP))
#define HARMLESS (signal_bit(SIGCHLD) | signal_bit(SIGCONT) | signal_bit(SIGURG) | signal_bit(SIGWINCH))
#define STOPPING (signal_bit(SIGSTOP) | signal_bit(SIGTSTP) | signal_bit(SIGTTIN) | signal_bit(SIGTTOU))

static bool is_signal(int number) {
    return number > 0 && number < NSIG;
}

signal_set signal_set_of(const sigset_t *set) {
    signal_set bits;
    memcpy(&bits, set, sizeof bits);
    return bits & ~UNCATCHABLE;
}

static void fill_set(sigset_t *set, signal_set bits) {
    sigemptyset(set);
    memcpy(set, &bits, sizeof bits);
}

static void notify_readers(machine *machine);

void signal_send(process *process, int number) {
    process->pending |= signal_bit(number);
    notify_readers(process->program->machine);
}

/* The first thread that does not block a signal for the process takes it. */
static signal_set deliverable_to(const thread *taker) {
    signal_set for_process = the_process->pending;
    for (const thread *each = the_process->threads; each != taker && for_process; each = each->next)
        if (!each->has_ended) for_process &= each->blocked;
    return (for_process | taker->pending) & ~taker->blocked;
}

bool thread_has_signal(const thread *thread) {
    return (the_process->pending | thread->pending) && deliverable_to(thread);
}

static int take_lowest(signal_set set) {
    int number = __builtin_ctzll(set) + 1;
    *(the_thread->pending & signal_bit(number) ? &the_thread->pending : &the_process->pending) &=
        ~signal_bit(number);
    return number;
}

static siginfo_t information_on(int number) {
    siginfo_t information = {.si_signo = number, .si_code = SI_USER};
    information.si_pid = the_process->sent_by_model & signal_bit(number) ? 1 : the_process->id;
    information.si_uid = USER_ID;
    return information;
}

static struct sigaction *action_of(int number) {
    struct sigaction **actions = &the_process->libc->actions;
    if (!*actions) *actions = process_take(NSIG * sizeof **actions);
    return *actions + number;
}

static void run_handler(int number) {
    struct sigaction *kept = action_of(number), action = *kept;
    signal_set blocked = the_thread->blocked;
    siginfo_t information = information_on(number);
    ucontext_t context = {0};
    if (action.sa_flags & SA_RESETHAND) kept->sa_handler = SIG_DFL;
    the_thread->blocked |=
        signal_set_of(&action.sa_mask) | (action.sa_flags & SA_NODEFER ? 0 : signal_bit(number));
    action.sa_sigaction(number, &information, &context);
    the_thread->blocked = blocked;
}

interruption thread_take_signals(void) {
    interruption weakest = NOT_BY_SIGNALS;
    for (signal_set set; (set = deliverable_to(the_thread));) {
        int number = take_lowest(set);
        const struct sigaction *action = action_of(number);
        if (action->sa_handler == SIG_IGN || (action->sa_handler == SIG_DFL && signal_bit(number) & HARMLESS))
            continue;
        if (action->sa_handler == SIG_DFL && signal_bit(number) & STOPPING)
            refuse("for SIG%s, but stopping is not simulated", sigabbrev_np(number));
        if (action->sa_handler == SIG_DFL) process_end(number);
        if (weakest != UNLESS_RESTARTED)
            weakest = action->sa_flags & SA_RESTART ? BY_ANY_HANDLER : UNLESS_RESTARTED;
        run_handler(number);
    }
    return weakest;
}

void signal_raise(int number) {
    the_thread->pending |= signal_bit(number);
    notify_readers(the_machine);
    thread_take_signals();
}

CALL(int, sigaction, int number, const struct sigaction *action, struct sigaction *old) {
    if (!is_signal(number) || (action && signal_bit(number) & UNCATCHABLE) ||
        (number >= __SIGRTMIN && number < SIGRTMIN))
        return (int)finish(-EINVAL);
    struct sigaction before = *action_of(number);
    if (action) *action_of(number) = *action;
    if (action && action->sa_handler == SIG_IGN) {
        the_process->pending &= ~signal_bit(number);
        FOR_EACH_THREAD(each) each->pending &= ~signal_bit(number);
    }
    if (old) *old = before;
    return 0;
}

static sighandler_t set_handler(int number, sighandler_t handler, int flags) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags}, old = {0};
    return simulated_sigaction(number, &action, &old) ? SIG_ERR : old.sa_handler;
}

CALL(sighandler_t, signal, int number, sighandler_t handler) {
    return set_handler(number, handler, SA_RESTART);
}

CALL(sighandler_t, __sysv_signal, int number, sighandler_t handler) {
    return set_handler(number, handler, (int)(SA_RESETHAND | SA_NODEFER));
}

CALL(int, sigignore, int number) {
    return set_handler(number, SIG_IGN, 0) == SIG_ERR ? -1 : 0;
}

/* No handler needs another stack, since a fault of the processor's never reaches one. */
CALL(int, sigaltstack, const stack_t *stack, stack_t *old) {
    stack_t *kept = &the_process->libc->signal_stack;
    if (old) *old = kept->ss_sp ? *kept : (stack_t){.ss_flags = SS_DISABLE};
    if (stack) *kept = stack->ss_flags & SS_DISABLE ? (stack_t){0} : *stack;
    return 0;
}

CALL(int, pthread_sigmask, int how, const sigset_t *set, sigset_t *old) {
    signal_set before = the_thread->blocked, bits = set ? signal_set_of(set) : 0;
    if (set && how != SIG_BLOCK && how != SIG_UNBLOCK && how != SIG_SETMASK) return EINVAL;
    if (set)
        the_thread->blocked = how == SIG_BLOCK ? before | bits : how == SIG_UNBLOCK ? before & ~bits : bits;
    if (old) fill_set(old, before);
    thread_take_signals();
    return 0;
}

CALL(int, sigprocmask, int how, const sigset_t *set, sigset_t *old) {
    return (int)finish(-simulated_pthread_sigmask(how, set, old));
}

CALL(int, sigpending, sigset_t *set) {
    fill_set(set, the_process->pending | the_thread->pending);
    return 0;
}

CALL(int, pthread_kill, thread *target, int number) {
    if (number && !is_signal(number)) return EINVAL;
    if (number) target->pending |= signal_bit(number);
    notify_readers(the_machine);
    thread_take_signals();
    return 0;
}

CALL(int, raise, int number) {
    return (int)finish(-simulated_pthread_kill(the_thread, number));
}

/* All of a program's processes are one group. */
CALL(int, kill, pid_t id, int number) {
    int result = -ESRCH;
    if (number && !is_signal(number)) return (int)finish(-EINVAL);
    process *first = first_process(the_process->program);
    for (process *each = first; each; each = each->next) {
        if ((each->id != id && id && id != -first->id) || (each->has_ended && !each->parent)) continue;
        if (number) signal_send(each, number);
        result = 0;
    }
    thread_take_signals();
    return (int)finish(result);
}

CALL(int, pause, void) {
    return (int)finish(
        thread_wait_for((thread_wait){"pause", .until_us = NEVER, BY_ANY_HANDLER, true, true}));
}

CALL(int, sigsuspend, const sigset_t *set) {
    signal_set blocked = the_thread->blocked;
    the_thread->blocked = signal_set_of(set);
    simulated_pause();
    the_thread->blocked = blocked;
    return -1;
}

typedef struct awaited_signals {
    const thread *thread;
    signal_set set;
} awaited_signals;

static signal_set pending_among(awaited_signals awaited) {
    return (the_process->pending | (awaited.thread ? awaited.thread->pending : 0)) & awaited.set;
}

static bool is_one_pending(void *awaited) {
    return pending_among(*(const awaited_signals *)awaited);
}

CALL(int, sigtimedwait, const sigset_t *set, siginfo_t *information, const struct timespec *timeout) {
    awaited_signals awaited = {the_thread, signal_set_of(set)};
    int result = thread_wait_for((thread_wait){"sigwait", is_one_pending, &awaited,
                                               timeout ? deadline_after(timeout) : NEVER, BY_ANY_HANDLER,
                                               true, true, .handle = NULL});
    if (!result) result = take_lowest(pending_among(awaited));
    if (result > 0 && information) *information = information_on(result);
    return (int)finish(result == -ETIMEDOUT ? -EAGAIN : result);
}

CALL(int, sigwaitinfo, const sigset_t *set, siginfo_t *information) {
    return simulated_sigtimedwait(set, information, NULL);
}

CALL(int, sigwait, const sigset_t *set, int *number) {
    while ((*number = simulated_sigwaitinfo(set, NULL)) < 0) continue;
    return 0;
}

/* ---- signalfd ---- */

typedef struct signal_reader {
    handle handle;
    signal_set set;
} signal_reader;

static signal_set readable_by(handle *self) {
    return pending_among((awaited_signals){the_thread, ((const signal_reader *)self)->set});
}

static ssize_t read_signals(handle *self, void *bytes, size_t size) {
    size_t done = 0;
    if (size < sizeof(struct signalfd_siginfo)) return -EINVAL;
    for (; done + sizeof(struct signalfd_siginfo) <= size && readable_by(self);
         done += sizeof(struct signalfd_siginfo)) {
        siginfo_t taken = information_on(take_lowest(readable_by(self)));
        struct signalfd_siginfo record = {
            .ssi_signo = (uint32_t)taken.si_signo, .ssi_pid = (uint32_t)taken.si_pid, .ssi_uid = USER_ID};
        memcpy((char *)bytes + done, &record, sizeof record);
    }
    return done ? (ssize_t)done : -EAGAIN;
}

static unsigned poll_signals(handle *self) {
    return readable_by(self) ? POLLIN : 0;
}

static const handle_kind signal_reader_kind = {.read = read_signals, .poll = poll_signals};

static void notify_readers(machine *machine) {
    machine->state.changes++;
    for (handle *each = machine->state.handles; each; each = each->next)
        if (each->kind == &signal_reader_kind) handle_notify(each, POLLIN);
}

CALL(int, signalfd, int number, const sigset_t *set, int flags) {
    if (flags & ~(SFD_NONBLOCK | SFD_CLOEXEC)) return (int)finish(-EINVAL);
    handle *reader = number == -1
                         ? handle_open(the_machine, &signal_reader_kind, sizeof(signal_reader), O_RDWR)
                         : find_handle(number);
    if (!reader || reader->kind != &signal_reader_kind) return (int)finish(reader ? -EINVAL : -EBADF);
    ((signal_reader *)reader)->set = signal_set_of(set);
    return number == -1 ? (int)finish(add_descriptor(reader, flags)) : number;
}

/* ---- Alarms ---- */

void signals_follow_alarm(void) {
    process *self = the_process;
    if (self->alarm_us == NEVER || self->alarm_us > now_us()) return;
    int64_t period_us = self->alarm_period_us;
    self->alarm_us =
        period_us ? self->alarm_us + ((now_us() - self->alarm_us) / period_us + 1) * period_us : NEVER;
    signal_send(self, SIGALRM);
}

CALL(int, getitimer, int which, struct itimerval *timer) {
    if (which != ITIMER_REAL) refuse("for a timer of processor time, which is not simulated");
    int64_t left_us = the_process->alarm_us == NEVER ? 0 : the_process->alarm_us - now_us();
    *timer = (struct itimerval){timeval_of(the_process->alarm_period_us), timeval_of(left_us)};
    return 0;
}

CALL(int, setitimer, int which, const struct itimerval *timer, struct itimerval *old) {
    struct itimerval before;
    if (!is_valid_timeval(&timer->it_value) || !is_valid_timeval(&timer->it_interval))
        return (int)finish(-EINVAL);
    simulated_getitimer(which, &before);
    int64_t first_us = microseconds_of_timeval(&timer->it_value);
    the_process->alarm_us = first_us ? now_us() + first_us : NEVER;
    the_process->alarm_period_us = first_us ? microseconds_of_timeval(&timer->it_interval) : 0;
    if (old) *old = before;
    return 0;
}

CALL(unsigned, alarm, unsigned seconds) {
    struct itimerval old = {0};
    simulated_setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_sec = seconds}, &old);
    int64_t left_us = microseconds_of_timeval(&old.it_value);
    return left_us ? (unsigned)GREATER((left_us + AO_MS(500)) / AO_SECONDS(1), 1) : 0;
}
