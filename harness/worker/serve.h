/* The child's side of a worker. */
#ifndef WORKER_SERVE_H
#define WORKER_SERVE_H

#include "check/trial.h"

/* How fuzz bytes become a run. Workers know nothing of that themselves. */
typedef struct bytes_reader {
    void (*choose_context)(const ao_model *model, const void *bytes, size_t size, context *context);
    void (*run)(trial *trial, const faults *faults, const char *file, const void *bytes, size_t size);
} bytes_reader;

/* Answers requests until the socket closes. */
_Noreturn void worker_serve(const ao_model *model, bytes_reader reader, int desk, int socket);

#endif
