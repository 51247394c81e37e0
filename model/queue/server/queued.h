/* A durable job server. Jobs are put, taken and done; threads then pay for each into a ledger. */
#ifndef QUEUED_H
#define QUEUED_H

#include <stdbool.h>

struct event_base;

/* Whether the command line has asked for that bug. */
bool has_bug(const char *name);

void clients_listen(struct event_base *base, int port);

void store_open(const char *path, const char *journal_mode);
/* Hold it around each use of the store. */
void store_lock(void);
void store_unlock(void);
/* Runs the statements as one transaction, and says whether that is on the disk. */
bool store_change(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Calls `visit` with each row's id and amount, until that returns false. False after an error. */
bool store_read(const char *query, bool (*visit)(long id, long amount, void *user), void *user);

void payers_start(void);
void payers_wake(void);

#endif
