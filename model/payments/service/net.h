/* The payout service's connections. */
#ifndef NET_H
#define NET_H

#include <stdbool.h>

struct request {
    long order, cents;
};

/* Waits for the next request. Returns 1 for one, 0 at the timeout, and -1 once no more can come. */
int net_next_request(struct request *request, int timeout_ms);

/* Asks the bank to pay, and returns whether it said so in time. The bank pays each key once. */
bool bank_transfer(long key, long order, long cents, int timeout_ms);

#endif
