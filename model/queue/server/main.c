/* Usage: queued PORT JOURNAL_MODE [BUG...] */
#include "queued.h"

#include <event2/event.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char **bugs;

bool has_bug(const char *name) {
    for (char **each = bugs; *each; each++)
        if (!strcmp(*each, name)) return true;
    return false;
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("usage: queued PORT JOURNAL_MODE [BUG...]\n", stderr);
        return 2;
    }
    bugs = argv + 3;
    signal(SIGPIPE, SIG_IGN);
    store_open("queue.db", argv[2]);
    payers_start();
    struct event_base *base = event_base_new();
    clients_listen(base, (int)strtol(argv[1], NULL, 10));
    return event_base_dispatch(base);
}
