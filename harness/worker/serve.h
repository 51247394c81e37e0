/* The child's side of a worker. */
#ifndef WORKER_SERVE_H
#define WORKER_SERVE_H

#include "check/trial.h"

/* How fuzz bytes become a run, how a sweep goes on, and how a failure gets shorter. Workers know nothing of
 * that themselves. */
typedef struct searcher {
    void (*choose_context)(const ao_model *model, const void *bytes, size_t size, context *context);
    void (*run)(trial *trial, const faults *faults, const char *file, const void *bytes, size_t size);
    void (*sweep)(trial *trial, void *state);
    void (*shorten)(trial *trial, const faults *failing, void *state);
} searcher;

/* Answers requests until the socket closes. */
_Noreturn void worker_serve(const ao_model *model, searcher searcher, int mailbox, int socket);

#endif
