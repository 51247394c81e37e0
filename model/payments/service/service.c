/* A payout service: it takes orders, and has the bank pay each one, trying again until the bank confirms. */
#include "net.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { POLL_MS = 500, BANK_TIMEOUT_MS = 2000, RETRY_SECONDS = 3 };

struct payout {
    struct request request;
    long key;
    time_t due;
    struct payout *next;
};

static struct payout *pending;
static long paid_cents;

static void accept_order(const struct request *request) {
    struct payout *payout = calloc(1, sizeof *payout);
    if (!payout) abort();
    payout->request = *request;
    payout->next = pending;
    pending = payout;
}

static bool try_to_pay(struct payout *payout) {
    payout->key = random();
    if (bank_transfer(payout->key, payout->request.order, payout->request.cents, BANK_TIMEOUT_MS))
        return true;
    payout->due = time(NULL) + RETRY_SECONDS;
    return false;
}

static void pay_what_is_due(void) {
    for (struct payout **link = &pending, *payout; (payout = *link);) {
        if (payout->due > time(NULL) || !try_to_pay(payout)) {
            link = &payout->next;
            continue;
        }
        paid_cents += payout->request.cents;
        *link = payout->next;
        free(payout);
    }
}

int main(int argc, char **argv) {
    struct request request;
    for (int got; (got = net_next_request(&request, POLL_MS)) >= 0; pay_what_is_due())
        if (got) accept_order(&request);
    printf("%s paid %ld cents\n", argc ? argv[0] : "", paid_cents);
    return pending != NULL;
}
