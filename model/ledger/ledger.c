/* Usage: ledger PORT. Takes lines "PAY ID", and answers OK once the line is in ledger.log. "LIST" gives all
 * the ids. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

enum { MOST_IDS = 100, MOST_CLIENTS = 1024, LONGEST_LINE = 32 };

static FILE *log_file;
static int payments[MOST_IDS];

/* 0 if it is no payment. */
static long id_of(const char *line) {
    long id = strncmp(line, "PAY ", 4) ? 0 : strtol(line + 4, NULL, 10);
    return id > 0 && id < MOST_IDS ? id : 0;
}

static void open_log(void) {
    char line[LONGEST_LINE];
    if (!(log_file = fopen("ledger.log", "a+"))) err(1, "ledger.log");
    while (fgets(line, sizeof line, log_file)) payments[id_of(line)]++;
}

static void answer(int client, const char *line) {
    char reply[4 * MOST_IDS] = "OK", *end = reply + 2;
    long id = id_of(line);
    if (id && !payments[id]) {
        if (fprintf(log_file, "PAY %ld\n", id) < 0 || fflush(log_file)) err(1, "ledger.log");
        payments[id]++;
    }
    for (int each = 1; each < MOST_IDS && !strcmp(line, "LIST"); each++)
        if (payments[each]) end += sprintf(end, " %d", each);
    *end++ = '\n';
    send(client, reply, (size_t)(end - reply), MSG_NOSIGNAL);
}

/* False when the connection is over. */
static bool serve(int client, char line[LONGEST_LINE]) {
    char bytes[256];
    ssize_t count = read(client, bytes, sizeof bytes);
    for (ssize_t at = 0; at < count; at++) {
        if (bytes[at] != '\n' && strlen(line) + 1 < LONGEST_LINE) strncat(line, bytes + at, 1);
        if (bytes[at] != '\n') continue;
        answer(client, line);
        *line = 0;
    }
    return count > 0;
}

int main(int argc, char **argv) {
    static char lines[MOST_CLIENTS][LONGEST_LINE];
    if (argc != 2) errx(2, "usage: ledger PORT");
    open_log();
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)strtol(argv[1], NULL, 10)),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int listener = socket(AF_INET, SOCK_STREAM, 0), epoll = epoll_create1(0);
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (bind(listener, (struct sockaddr *)&address, sizeof address) || listen(listener, 16))
        err(1, "port %s", argv[1]);
    epoll_ctl(epoll, EPOLL_CTL_ADD, listener, &(struct epoll_event){EPOLLIN, {.fd = listener}});
    for (struct epoll_event event; epoll_wait(epoll, &event, 1, -1) == 1;) {
        int client = event.data.fd == listener ? accept(listener, NULL, NULL) : event.data.fd;
        if (client < 0 || client >= MOST_CLIENTS) err(1, "accept");
        if (event.data.fd == listener) {
            *lines[client] = 0;
            epoll_ctl(epoll, EPOLL_CTL_ADD, client, &(struct epoll_event){EPOLLIN, {.fd = client}});
        } else if (!serve(client, lines[client])) {
            close(client);
        }
    }
}
