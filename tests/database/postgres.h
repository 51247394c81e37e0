/* The connections of clients.h, to a real PostgreSQL. Whatever goes wrong with it ends the process. */
#ifndef POSTGRES_H
#define POSTGRES_H

#include "clients.h"

/* The folder holds the server's socket. */
void postgres_connect(const char *folder);
void postgres_disconnect(void);

/* Ends all transactions, and runs the SQL. */
void postgres_prepare(const char *sql, const char *isolation);

/* Returns once each connection is answered or waits for a lock. Only a statement that `closes_deadlock` is
 * searched for one, which makes it the victim. */
void postgres_send(int connection, const char *sql, bool closes_deadlock);
const char *postgres_take(int connection);
bool postgres_is_waiting(int connection);
bool postgres_waits_for(int waiter, int holder);

#endif
