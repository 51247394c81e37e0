/* What the simulated calls share. They run on a thread's stack, for the_process. */
#ifndef PROGRAM_LIBC_H
#define PROGRAM_LIBC_H

#include "program/load/names.h"
#include "program/thread/thread.h"

#include <limits.h>
#include <sys/uio.h>
#include <time.h>

typedef struct thread_key {
    bool is_used;
    void (*destroy)(void *value);
} thread_key;

/* What libc keeps between calls. It lies in the program's heap. */
typedef struct libc_state {
    exit_function *exit_functions;
    struct fork_functions *fork_functions;
    thread_key keys[MOST_KEYS];
    struct waiter *futex_waiters;
    struct sigaction *actions;
    stack_t signal_stack;
    struct stream *streams;
    struct page_range *free_pages, *shared_pages;
    void *host_entry;       /* what gethostbyname() gives */
    char **own_environment; /* the list that setenv() may change */
    char *token_rest;
    bool has_read_options, has_missed_symbol;
    struct random_data random;
    int32_t random_words[32];
    struct drand48_data rand48;
    uint32_t temporary_names;
} libc_state;

/* Ends a call whose result may be a negative errno, which becomes -1. */
long finish(long result);

static inline int finish_int(int result) {
    return (int)finish(result);
}

/* For a call that only gives advice or tunes what has no effect here. */
int call_succeeds(void);
#define SUCCEEDS(name) SIMULATED_CALL(entry_##name, #name, call_succeeds)

/* For a call that gives a pointer. */
static inline void *fail_with(int error) {
    finish(-error);
    return NULL;
}

/* ---- The process ---- */

void *libc_run_main(void *unused);
_Noreturn void libc_exit(int status);

static inline const node_table *program_table(void) {
    return the_process->program->table;
}

/* Memory that the program will free. */
static inline void *allocate_for_program(size_t size) {
    return program_table()->reallocate(NULL, size);
}

char *copy_for_program(const char *text);
/* Sets `environ`, and returns the arguments. */
char **environment_open(int *count);
void mappings_close_all(void);
long futex_call(const uint32_t *word, int operation, uint32_t value, const struct timespec *time);

/* ---- Time. A deadline is on the node's monotonic clock. ---- */

bool is_valid_time(const struct timespec *time);
bool is_valid_timeval(const struct timeval *time);
/* These round up, and stop at some centuries. */
int64_t microseconds_of(const struct timespec *time);
int64_t microseconds_of_timeval(const struct timeval *time);
struct timespec timespec_of(int64_t microseconds);
struct timeval timeval_of(int64_t microseconds);
int64_t deadline_after(const struct timespec *length);
int64_t deadline_at(clockid_t clock, const struct timespec *time);

/* ---- Descriptors. These give a negative errno, and leave finish() to the caller. ---- */

static inline handle *find_handle(int number) {
    return descriptors_find(&the_process->descriptors, number);
}

/* Takes over the handle. `flags` may have O_NONBLOCK and O_CLOEXEC. */
int add_descriptor(handle *handle, int flags);
int add_two_descriptors(handle *first, handle *second, int flags, int numbers[2]);
int duplicate_to(int number, int wanted, int flags);

/* Tries until the result is not -EAGAIN, unless the handle or `never_waits` says not to wait. A timeout of 0
 * is none. */
typedef struct attempt {
    const char *call;
    handle *handle;
    ssize_t (*try)(const struct attempt *self);
    unsigned events;
    void *bytes;
    size_t size;
    void *argument;
    int flags;
    bool never_waits;
} attempt;
ssize_t attempt_until_ready(const attempt *attempt);
/* Goes on until all bytes have been moved. */
ssize_t attempt_until_whole(attempt attempt);

/* Raises SIGPIPE for -EPIPE. */
ssize_t signal_broken_pipe(ssize_t result);

ssize_t descriptor_read(int number, void *bytes, size_t size);
ssize_t descriptor_write(int number, const void *bytes, size_t size);
off_t descriptor_seek(int number, off_t offset, int whence);
/* One buffer for all the parts, to be given back; NULL if they are not valid. */
char *parts_join(const struct iovec *parts, size_t count, bool copies, size_t *size);
void parts_fill(const struct iovec *parts, const char *bytes, size_t size);

/* ---- Paths. `at` is a descriptor or AT_FDCWD, and `flags` are AT_ flags. ---- */

int folder_at(int at, const char *path, inode **folder);
int inode_at(int at, const char *path, int flags, inode **found);
/* -EBADF, or `if_other` for what is no file. */
int file_of(int number, int if_other, open_file **file);
int open_at(int at, const char *path, int flags, mode_t mode);
int open_temporary(char *pattern, int suffix_size, int flags);

/* ---- Streams ---- */

void streams_open_standard(void);
int streams_flush_all(void);
/* To the program's stderr. */
void print_error(const char *format, ...) AO_PRINTF(1, 2);
/* Sets `*text` to memory for process_give_back(), and returns its length, or -1. */
int format_text(char **text, const char *format, va_list arguments) AO_PRINTF(2, 0);

#endif
