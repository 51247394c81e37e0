/* Pipes, eventfd, select, poll and epoll. */
#include "show.h"

#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/select.h>

static char bytes[70000];
static int ends[2];

static void pipes(void) {
    int count;
    struct stat status;
    SHOW(pipe2(ends, O_RDWR));
    SHOW(pipe2(ends, O_NONBLOCK) + ends[0] + ends[1]);
    SHOW(fstat(ends[0], &status) + status.st_mode);
    SHOW(read(ends[0], bytes, 1));
    SHOW(read(ends[1], bytes, 1));
    SHOW(write(ends[0], bytes, 1));
    SHOW(lseek(ends[0], 0, SEEK_SET));
    SHOW(pread(ends[0], bytes, 1, 0));
    SHOW(fsync(ends[1]));
    SHOW(fcntl(ends[1], F_GETPIPE_SZ));
    SHOW(write(ends[1], bytes, sizeof bytes));
    SHOW(write(ends[1], bytes, 1));
    SHOW(events_of(ends[1]));
    SHOW(read(ends[0], bytes, 8192));
    SHOW(ioctl(ends[0], FIONREAD, &count) + count);
    SHOW(events_of(ends[1]));
    close(ends[1]);
    SHOW(events_of(ends[0]));
    SHOW(read(ends[0], bytes, sizeof bytes));
    SHOW(read(ends[0], bytes, 1) + events_of(ends[0]));
    close(ends[0]);
    pipe(ends);
    close(ends[0]);
    signal(SIGPIPE, SIG_IGN);
    SHOW(events_of(ends[1]));
    SHOW(write(ends[1], bytes, 1));
    close(ends[1]);
}

static void counters(void) {
    eventfd_t value = 0;
    SHOW(eventfd(0, 4));
    int counter = eventfd(2, EFD_NONBLOCK), semaphore = eventfd(2, EFD_SEMAPHORE);
    SHOW(eventfd_write(counter, 3) + eventfd_read(counter, &value) + value);
    SHOW(eventfd_read(counter, &value));
    SHOW(eventfd_write(counter, UINT64_MAX));
    SHOW(eventfd_write(counter, UINT64_MAX - 1) + events_of(counter));
    SHOW(eventfd_write(counter, 1));
    SHOW(read(counter, bytes, 7));
    SHOW(eventfd_read(semaphore, &value) + value + events_of(semaphore));
    closefrom(3);
}

static void polling(void) {
    pipe(ends);
    struct pollfd items[] = {{ends[0], POLLIN, 9}, {ends[1], POLLOUT, 9}, {-1, POLLIN, 9}, {99, 0, 9}};
    SHOW(poll(items, 4, -1));
    printf("%d %d %d %d\n", items[0].revents, items[1].revents, items[2].revents, items[3].revents);
    SHOW(poll(items, 1, 5) + ppoll(items, 1, &(struct timespec){0, 1000}, NULL));
    SHOW(ppoll(items, 1, &(struct timespec){-1, 0}, NULL));
    fd_set reads, writes;
    FD_ZERO(&reads);
    FD_SET(ends[0], &reads);
    FD_SET(ends[1], &reads);
    writes = reads;
    SHOW(select(9, &reads, &writes, NULL, NULL));
    SHOW(FD_ISSET(ends[0], &reads) + 2 * FD_ISSET(ends[1], &writes) + 4 * FD_ISSET(ends[0], &writes));
    struct timeval timeout = {0, 5000};
    FD_SET(ends[0], &reads);
    SHOW(select(9, &reads, NULL, NULL, &timeout) + timeout.tv_usec + FD_ISSET(ends[0], &reads));
    SHOW(select(-1, NULL, NULL, NULL, &timeout));
    FD_SET(8, &reads);
    SHOW(pselect(9, &reads, NULL, NULL, &(struct timespec){0}, NULL));
    closefrom(3);
}

static int change(int epoll, int operation, int number, unsigned events) {
    return epoll_ctl(epoll, operation, number, &(struct epoll_event){events, {.fd = number}});
}

/* 100 times the descriptor, and its events. */
static int next(int epoll) {
    struct epoll_event event;
    return epoll_wait(epoll, &event, 1, 0) == 1 ? 100 * event.data.fd + (int)event.events : 0;
}

static void epolling(void) {
    struct epoll_event event;
    SHOW(epoll_create(0));
    SHOW(epoll_create1(1));
    int epoll = epoll_create(1), outer = epoll_create1(EPOLL_CLOEXEC), file = creat("a", 0644);
    pipe(ends);
    SHOW(change(epoll, EPOLL_CTL_ADD, file, EPOLLIN));
    SHOW(change(epoll, EPOLL_CTL_ADD, epoll, EPOLLIN));
    SHOW(change(epoll, EPOLL_CTL_ADD, 99, EPOLLIN));
    SHOW(change(ends[0], EPOLL_CTL_ADD, ends[1], EPOLLIN));
    SHOW(change(epoll, EPOLL_CTL_MOD, ends[0], EPOLLIN));
    SHOW(change(epoll, EPOLL_CTL_ADD, ends[0], EPOLLIN) + change(outer, EPOLL_CTL_ADD, epoll, EPOLLIN));
    SHOW(change(epoll, EPOLL_CTL_ADD, ends[0], EPOLLIN));
    SHOW(change(epoll, EPOLL_CTL_ADD, outer, EPOLLIN));
    SHOW(epoll_wait(epoll, &event, 0, 0));
    SHOW(epoll_wait(file, &event, 1, 0));
    SHOW(epoll_pwait(epoll, &event, 1, 5, NULL) +
         (int)NAMED("epoll_pwait2", epoll, (long)&event, 1, (long)&(struct timespec){0}));
    write(ends[1], "ab", 2);
    SHOW(next(epoll) + next(epoll));
    SHOW(next(outer));
    change(epoll, EPOLL_CTL_MOD, ends[0], EPOLLIN | EPOLLET);
    SHOW(next(epoll));
    read(ends[0], bytes, 1);
    SHOW(next(epoll));
    write(ends[1], "c", 1);
    SHOW(next(epoll));
    change(epoll, EPOLL_CTL_MOD, ends[0], EPOLLIN | EPOLLONESHOT);
    SHOW(next(epoll));
    write(ends[1], "d", 1);
    SHOW(next(epoll));
    change(epoll, EPOLL_CTL_MOD, ends[0], EPOLLIN);
    change(epoll, EPOLL_CTL_ADD, ends[1], EPOLLOUT);
    SHOW(next(epoll) + next(epoll)); /* each gets its turn */
    SHOW(change(epoll, EPOLL_CTL_DEL, ends[1], 0));
    int copy = dup(ends[0]);
    close(ends[0]);
    close(ends[1]);
    SHOW(next(epoll));
    close(copy);
    SHOW(next(epoll));
}

int main(void) {
    pipes();
    counters();
    polling();
    epolling();
}
