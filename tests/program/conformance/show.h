/* How the programs here print. Each must print the same on Linux and in the simulation. */
#ifndef SHOW_H
#define SHOW_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Descriptors then have the same numbers, whatever was inherited. */
__attribute__((constructor)) static void close_inherited(void) {
    closefrom(3);
}

static inline long show(int line, const char *code, long value) {
    printf("%d: %.90s = %ld %s\n", line, code, value, value == -1 && errno ? strerrorname_np(errno) : "");
    return value;
}

/* With errno after a result of -1. */
#define SHOW(call) (errno = 0, show(__LINE__, #call, (long)(call)))
#define SHOW_POINTER(call) (errno = 0, show(__LINE__, #call, (call) ? 0 : -1))
#define SHOW_TEXT(text) printf("%d: \"%s\"\n", __LINE__, (text))

/* Reaches a name that headers hide, or that only some compilers use. */
typedef long any_call(long, long, long, long, long, long, long);
static inline long call_named(const char *name, const long arguments[7]) {
    any_call *call;
    *(void **)&call = dlsym(RTLD_DEFAULT, name);
    const long *all = arguments;
    return call(all[0], all[1], all[2], all[3], all[4], all[5], all[6]);
}
#define NAMED(name, ...) call_named(name, (const long[7]){__VA_ARGS__})

static inline int events_of(int number) {
    struct pollfd item = {number, POLLIN | POLLOUT | POLLRDHUP, 0};
    poll(&item, 1, 0);
    return item.revents;
}

/* Lets the real network deliver. */
static inline void settle(void) {
    usleep(30000);
}

static inline long size_of(const char *path) {
    struct stat status;
    return stat(path, &status) ? -1 : status.st_size;
}

static inline const char *content_of(const char *path) {
    static char bytes[200];
    int file = open(path, O_RDONLY);
    ssize_t size = read(file, bytes, sizeof bytes - 1);
    close(file);
    for (ssize_t at = 0; at < size; at++)
        if (bytes[at] < ' ') bytes[at] = bytes[at] ? '|' : '0';
    bytes[size < 0 ? 0 : size] = 0;
    return bytes;
}

#endif
