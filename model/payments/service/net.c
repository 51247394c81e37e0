/* Requests are lines on the standard input. The bank reads descriptor 3, and answers on descriptor 4. */
#include "net.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { TO_BANK = 3, FROM_BANK = 4, LINE_SIZE = 100 };

static int read_line(int descriptor, char line[LINE_SIZE], int timeout_ms) {
    if (poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, timeout_ms) < 1) return 0;
    for (int size = 0; size < LINE_SIZE && read(descriptor, &line[size], 1) == 1; size++) {
        if (line[size] != '\n') continue;
        line[size] = 0;
        return 1;
    }
    return -1;
}

int net_next_request(struct request *request, int timeout_ms) {
    char line[LINE_SIZE], *rest;
    int got = read_line(STDIN_FILENO, line, timeout_ms);
    if (got < 1) return got;
    request->order = strtol(line, &rest, 10);
    request->cents = strtol(rest, NULL, 10);
    return 1;
}

bool bank_transfer(long key, long order, long cents, int timeout_ms) {
    char line[LINE_SIZE];
    dprintf(TO_BANK, "%ld %ld %ld\n", key, order, cents);
    while (read_line(FROM_BANK, line, timeout_ms) == 1)
        if (strtol(line, NULL, 10) == key) return true;
    return false;
}
