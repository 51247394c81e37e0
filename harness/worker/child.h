/* Child processes that never outlive their parent, and pages that they share with it. */
#ifndef WORKER_CHILD_H
#define WORKER_CHILD_H

#include "base/text.h"

#include <signal.h>
#include <sys/types.h>

/* A zeroed child is not running. */
typedef struct child {
    pid_t pid;
    int output; /* its stdout and stderr */
    text tail;  /* the last of what it wrote */
    int status; /* from waitpid(), once it has ended */
} child;

typedef struct child_config {
    const char *const *argv; /* searched for in PATH; NULL calls `run` in a fork */
    void (*run)(void *user);
    void *user;
    const char *const *environment; /* changes to it: NAME=VALUE, or NAME to remove; ends with NULL */
    const char *output_path;        /* where its stdout goes instead, or NULL */
    int inherited[2];               /* descriptors to pass on; 0 for none */
    int death_signal;               /* what it gets if the parent dies; default SIGKILL */
} child_config;

/* Whether PATH has a program of that name. */
bool command_exists(const char *command);

bool child_start(child *child, const child_config *config, problem *problem);
/* Reads what it has written, without waiting. False once it has closed its output. */
bool child_drain(child *child);
bool child_has_ended(child *child);
/* Sends the signal, waits that long for the end, and then kills its process group. */
void child_stop(child *child, int signal, double patience_seconds);
void child_free(child *child);

typedef struct page {
    void *bytes;
    size_t size;
    int descriptor;
} page;

/* Zeroed, and backed by memory only where it is touched. */
page page_create(size_t size);
page page_open(int descriptor);
void page_free(page *page);

/* Has SIGINT, SIGTERM and SIGHUP set this flag. A second one ends the process at once. */
extern volatile sig_atomic_t interrupted;
void interrupts_catch(void);
/* Keeps a model that allocates without end from exhausting the machine, where no sanitizer does. */
void limit_own_memory(void);

#endif
