/* select(), poll() and epoll, all on handle_poll(). */
#include "program/libc/libc.h"

#include <sys/epoll.h>
#include <sys/select.h>

/* With the thread's signal mask replaced meanwhile, if there is one. 0 is also for the timeout. */
static int wait_until_ready(const char *call, bool (*is_ready)(void *), void *argument, int64_t until_us,
                            const sigset_t *mask) {
    signal_set blocked = the_thread->blocked;
    thread_note_call();
    if (until_us <= now_us() || is_ready(argument)) thread_note_poll();
    if (mask) the_thread->blocked = signal_set_of(mask);
    int result = thread_wait_for(
        (thread_wait){call, is_ready, argument, until_us, BY_ANY_HANDLER, true, true, .handle = NULL});
    the_thread->blocked = blocked;
    return result == -EINTR ? result : 0;
}

static int64_t deadline_in_ms(int timeout_ms) {
    return timeout_ms < 0 ? NEVER : now_us() + AO_MS(timeout_ms);
}

typedef struct poll_list {
    struct pollfd *items;
    nfds_t count;
} poll_list;

static short events_of(const struct pollfd *item) {
    handle *found = find_handle(item->fd);
    return (short)(item->fd < 0 ? 0
                   : found      ? handle_poll(found) & ((unsigned short)item->events | POLLERR | POLLHUP)
                                : POLLNVAL);
}

static bool is_one_ready(void *list) {
    const poll_list *self = list;
    for (nfds_t at = 0; at < self->count; at++)
        if (events_of(&self->items[at])) return true;
    return false;
}

static int poll_until(poll_list list, int64_t until_us, const sigset_t *mask) {
    if (list.count > the_process->file_limit.rlim_cur) return -EINVAL;
    int result = wait_until_ready("poll", is_one_ready, &list, until_us, mask), ready = 0;
    for (nfds_t at = 0; at < list.count; at++)
        ready += !!(list.items[at].revents = events_of(&list.items[at]));
    return result ? result : ready;
}

CALL(int, poll, struct pollfd *items, nfds_t count, int timeout_ms) {
    return finish_int(poll_until((poll_list){items, count}, deadline_in_ms(timeout_ms), NULL));
}
ALIAS(__poll_chk, poll);

CALL(int, ppoll, struct pollfd *items, nfds_t count, const struct timespec *timeout, const sigset_t *mask) {
    if (timeout && !is_valid_time(timeout)) return finish_int(-EINVAL);
    return finish_int(poll_until((poll_list){items, count}, timeout ? deadline_after(timeout) : NEVER, mask));
}
ALIAS(__ppoll_chk, ppoll);

/* Its sets may be larger than an fd_set. */
typedef struct selection {
    int count;
    unsigned char *sets[3];
} selection;

static bool is_in(const unsigned char *set, int number) {
    return set && set[number / CHAR_BIT] >> number % CHAR_BIT & 1;
}

static bool is_selected(const selection *self, size_t set, int number) {
    static const unsigned events[] = {POLLIN | POLLHUP | POLLERR, POLLOUT | POLLERR, POLLPRI};
    return is_in(self->sets[set], number) && find_handle(number) &&
           handle_poll(find_handle(number)) & events[set];
}

static bool is_one_selected(void *selected) {
    const selection *self = selected;
    for (int number = 0; number < LESSER(self->count, the_process->descriptors.count); number++)
        if (is_selected(self, 0, number) || is_selected(self, 1, number)) return true;
    return false;
}

static int select_until(selection self, int64_t until_us, const sigset_t *mask) {
    if (self.count < 0) return -EINVAL;
    for (int number = 0; number < self.count; number++)
        for (size_t set = 0; set < COUNT_OF(self.sets); set++)
            if (is_in(self.sets[set], number) && !find_handle(number)) return -EBADF;
    int result = wait_until_ready("select", is_one_selected, &self, until_us, mask);
    for (int number = 0; number < self.count && result >= 0; number++)
        for (size_t set = 0; set < COUNT_OF(self.sets); set++)
            if (is_selected(&self, set, number))
                result++;
            else if (self.sets[set])
                self.sets[set][number / CHAR_BIT] &= (unsigned char)~(1U << number % CHAR_BIT);
    return result;
}

CALL(int, pselect, int count, void *reads, void *writes, void *others, const struct timespec *timeout,
     const sigset_t *mask) {
    if (timeout && !is_valid_time(timeout)) return finish_int(-EINVAL);
    return finish_int(select_until((selection){count, {reads, writes, others}},
                                   timeout ? deadline_after(timeout) : NEVER, mask));
}

CALL(int, select, int count, void *reads, void *writes, void *others, struct timeval *timeout) {
    if (timeout && (timeout->tv_sec < 0 || timeout->tv_usec < 0)) return finish_int(-EINVAL);
    struct timespec length = timespec_of(timeout ? microseconds_of_timeval(timeout) : 0);
    int64_t until_us = timeout ? deadline_after(&length) : NEVER;
    int result = select_until((selection){count, {reads, writes, others}}, until_us, NULL);
    if (timeout && until_us != NEVER) *timeout = timeval_of(GREATER(until_us - now_us(), 0));
    return finish_int(result);
}

/* ---- epoll ---- */

typedef struct watch {
    handle *handle;
    int number;
    struct epoll_event wanted;
    bool is_new, is_spent;
    uint32_t read_edges, write_edges; /* when it was last looked at */
    struct watch *next;
} watch;

typedef struct watcher {
    handle handle;
    watch *watches;
} watcher;

static unsigned events_to_report(const watch *self) {
    unsigned wanted = self->wanted.events,
             events = self->is_spent ? 0 : handle_poll(self->handle) & (wanted | POLLERR | POLLHUP);
    if (!(wanted & EPOLLET) || self->is_new || self->handle->kind->forget) return events;
    bool was_read_edge = self->read_edges != self->handle->read_edges,
         was_write_edge = self->write_edges != self->handle->write_edges;
    if (was_read_edge && was_write_edge && events & (POLLERR | POLLHUP | POLLRDHUP)) return events;
    return (was_read_edge && wanted & POLLIN) || (was_write_edge && wanted & POLLOUT) ? events : 0;
}

static unsigned poll_watcher(handle *self) {
    for (const watch *each = ((watcher *)self)->watches; each; each = each->next)
        if (events_to_report(each)) return POLLIN;
    return 0;
}

static void remove_watch(machine *machine, watch **link) {
    watch *removed = *link;
    *link = removed->next;
    machine_give_back(machine, removed);
}

/* All of them if `closed` is NULL. */
static void forget_watches(handle *self, const handle *closed) {
    for (watch **link = &((watcher *)self)->watches; *link;)
        if (!closed || (*link)->handle == closed)
            remove_watch(self->machine, link);
        else
            link = &(*link)->next;
}

static void close_watcher(handle *self) {
    forget_watches(self, NULL);
}

static const handle_kind watcher_kind = {
    .poll = poll_watcher, .close = close_watcher, .forget = forget_watches};

CALL(int, epoll_create1, int flags) {
    if (flags & ~EPOLL_CLOEXEC) return finish_int(-EINVAL);
    return finish_int(
        add_descriptor(handle_open(the_machine, &watcher_kind, sizeof(watcher), O_RDWR), flags));
}

CALL(int, epoll_create, int size) {
    return size > 0 ? simulated_epoll_create1(0) : finish_int(-EINVAL);
}

static bool leads_to(const handle *from, const handle *to) {
    for (const watch *each = from->kind == &watcher_kind ? ((const watcher *)from)->watches : NULL; each;
         each = each->next)
        if (each->handle == to || leads_to(each->handle, to)) return true;
    return false;
}

static int change_watch(handle *self, int operation, int number, const struct epoll_event *wanted) {
    handle *watched = find_handle(number);
    if (operation != EPOLL_CTL_DEL && !wanted) return -EFAULT;
    if (!self || !watched) return -EBADF;
    if (!watched->kind->poll) return -EPERM;
    if (self->kind != &watcher_kind || self == watched || operation < EPOLL_CTL_ADD ||
        operation > EPOLL_CTL_MOD)
        return -EINVAL;
    watch **link = &((watcher *)self)->watches;
    while (*link && ((*link)->handle != watched || (*link)->number != number)) link = &(*link)->next;
    if ((operation == EPOLL_CTL_ADD) == !!*link) return *link ? -EEXIST : -ENOENT;
    if (operation == EPOLL_CTL_DEL) {
        remove_watch(the_machine, link);
        return 0;
    }
    if (leads_to(watched, self)) return -ELOOP;
    if (!*link) *link = machine_take(the_machine, sizeof **link);
    **link = (watch){watched, number, *wanted, .is_new = true, .next = (*link)->next};
    watched->is_watched = true;
    the_machine->state.changes++;
    return 0;
}

CALL(int, epoll_ctl, int epoll, int operation, int number, const struct epoll_event *wanted) {
    return finish_int(change_watch(find_handle(epoll), operation, number, wanted));
}

/* When there is no room for all, the next call starts with those that were left. */
static int report(watcher *self, struct epoll_event *out, int room) {
    int count = 0;
    watch **link = &self->watches;
    for (; *link && count < room; link = &(*link)->next) {
        watch *each = *link;
        unsigned events = events_to_report(each);
        each->is_new = false, each->read_edges = each->handle->read_edges,
        each->write_edges = each->handle->write_edges;
        if (!events) continue;
        out[count++] = (struct epoll_event){events, each->wanted.data};
        each->is_spent = each->wanted.events & EPOLLONESHOT;
    }
    watch *left = *link, *last = left;
    if (!left) return count;
    *link = NULL;
    while (last->next) last = last->next;
    last->next = self->watches;
    self->watches = left;
    return count;
}

static bool has_report(void *number) {
    handle *self = find_handle(*(const int *)number);
    return self && self->kind == &watcher_kind && poll_watcher(self);
}

static int wait_for_report(int number, struct epoll_event *out, int room, int64_t until_us,
                           const sigset_t *mask) {
    handle *self = find_handle(number);
    if (!self || self->kind != &watcher_kind || room <= 0) return self || room <= 0 ? -EINVAL : -EBADF;
    int error = wait_until_ready("epoll_wait", has_report, &number, until_us, mask);
    return error || find_handle(number) != self ? error : report((watcher *)self, out, room);
}

CALL(int, epoll_pwait, int number, struct epoll_event *out, int room, int timeout_ms, const sigset_t *mask) {
    return finish_int(wait_for_report(number, out, room, deadline_in_ms(timeout_ms), mask));
}

CALL(int, epoll_wait, int number, struct epoll_event *out, int room, int timeout_ms) {
    return simulated_epoll_pwait(number, out, room, timeout_ms, NULL);
}

CALL(int, epoll_pwait2, int number, struct epoll_event *out, int room, const struct timespec *timeout,
     const sigset_t *mask) {
    if (timeout && !is_valid_time(timeout)) return finish_int(-EINVAL);
    return finish_int(wait_for_report(number, out, room, timeout ? deadline_after(timeout) : NEVER, mask));
}
