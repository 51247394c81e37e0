/* Runs model code in a child process, with a deadline. If the code dies or hangs, that is the verdict. */
#ifndef WORKER_WORKER_H
#define WORKER_WORKER_H

#include "check/result.h"
#include "worker/child.h"
#include "worker/mailbox.h"
#include "worker/program.h"

/* Set the first members and zero the rest. The process starts when it is needed. */
typedef struct worker {
    const program *program;
    bool sanitized;
    bool hasty; /* it finds no source line for a death, and waits only `patience_seconds` for a handler */
    double patience_seconds;
    text environment;                                              /* one more NAME=VALUE, or empty */
    void (*serve)(const ao_model *model, int mailbox, int socket); /* for a program with no executable */

    child child;
    page page;
    int socket;
    const context *context;
    text context_text, faults_text;
    bool has_context;
    bool lacks_native_build; /* its process began before the program turned to those */
} worker;

mailbox *worker_mailbox(worker *worker);
/* The context must stay as it is until the next call of this. */
void worker_use(worker *worker, const context *context);
void worker_ask(worker *worker, request request, const faults *faults, result *result);
/* Makes the next request start a fresh process. */
void worker_retire(worker *worker);
/* The same, but lets the process end by itself, and run its exit handlers. */
void worker_dismiss(worker *worker);
void worker_free(worker *worker);

#endif
