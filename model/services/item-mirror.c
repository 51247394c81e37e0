/* A log of granted items, with a replica: "item-mirror primary [BUG]" and "item-mirror replica HOST".
 * A shop sends "GRANT ID", and gets "OK" once both logs have the item. The replica connects with
 * "FOLLOW COUNT", gets "ITEM ID" for each later record, and answers "HAVE COUNT". */
#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <netdb.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PORT = 7400, MOST_ITEMS = 64, MOST_PEERS = 64, LONGEST_LINE = 32 };
enum { PING_MS = 500, SILENCE_MS = 1500, RECONNECT_MS = 100 };

struct peer {
    int socket;  /* 0 if the slot is free */
    int serial;  /* rises with each connection */
    int awaited; /* it is owed an OK once the replica has this many records */
    char line[LONGEST_LINE];
};

static const char *bug = "";
static int log_file, items[MOST_ITEMS], item_count;
static struct peer peers[MOST_PEERS], *follower;
static int follower_serial, shipped, confirmed;

static bool planted(const char *name) {
    return !strcmp(bug, name);
}

static void sync_log(void) {
    if (fsync(log_file)) err(1, "items.log");
}

static void open_log(void) {
    int folder = open(".", O_RDONLY);
    log_file = open("items.log", O_RDWR | O_CREAT | O_APPEND, 0600);
    ssize_t size = read(log_file, items, sizeof items);
    if (size < 0 || fsync(folder)) err(1, "items.log");
    item_count = (int)(size / (ssize_t)sizeof *items);
    /* A process that was killed may have left a record that is not on the disk yet. */
    if (!planted("tail-not-synced")) sync_log();
    close(folder);
}

static void append(int item) {
    if (item_count == MOST_ITEMS) errx(1, "the log is full");
    if (write(log_file, &item, sizeof item) != sizeof item) err(1, "items.log");
    items[item_count++] = item;
}

/* Calls `handle` for each whole line that has come. False when the connection is over. */
static bool receive(struct peer *peer, void (*handle)(struct peer *, const char *verb, int number)) {
    char bytes[256];
    ssize_t count = read(peer->socket, bytes, sizeof bytes);
    for (ssize_t at = 0; at < count; at++) {
        if (bytes[at] != '\n') {
            if (strlen(peer->line) + 1 < LONGEST_LINE) strncat(peer->line, bytes + at, 1);
            continue;
        }
        char *rest = peer->line;
        const char *verb = strsep(&rest, " ");
        handle(peer, verb, rest ? (int)strtol(rest, NULL, 10) : 0);
        *peer->line = 0;
    }
    return count > 0;
}

static void grant(struct peer *shop, int item) {
    int index = 0;
    while (index < item_count && items[index] != item) index++;
    if (index == item_count) append(item);
    sync_log();
    shop->awaited = index + 1;
}

static void follow(struct peer *replica, int count) {
    /* The greeting of a connection that the replica has given up may come after that of its successor. */
    if (replica->serial > follower_serial) {
        follower = replica;
        follower_serial = replica->serial;
    } else if (!planted("old-greeting-rewinds")) {
        return;
    }
    shipped = confirmed = count;
}

static void handle_as_primary(struct peer *peer, const char *verb, int number) {
    if (!strcmp(verb, "GRANT")) grant(peer, number);
    if (!strcmp(verb, "FOLLOW")) follow(peer, number);
    if (!strcmp(verb, "HAVE") && peer == follower) confirmed = number;
}

static void admit(int listener) {
    static int serial;
    int socket = accept(listener, NULL, NULL);
    if (socket < 0) return;
    struct peer *peer = peers;
    while (peer < peers + MOST_PEERS && peer->socket) peer++;
    if (peer < peers + MOST_PEERS)
        *peer = (struct peer){.socket = socket, .serial = ++serial};
    else
        close(socket);
}

static void dismiss(struct peer *peer) {
    if (peer == follower) follower = NULL;
    close(peer->socket);
    *peer = (struct peer){0};
}

static void send_what_is_due(void) {
    while (follower && shipped < item_count) dprintf(follower->socket, "ITEM %d\n", items[shipped++]);
    for (struct peer *peer = peers; peer < peers + MOST_PEERS; peer++) {
        if (!peer->awaited || peer->awaited > confirmed) continue;
        dprintf(peer->socket, "OK\n");
        peer->awaited = 0;
    }
}

static _Noreturn void run_primary(void) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(PORT)};
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (bind(listener, (struct sockaddr *)&address, sizeof address) || listen(listener, 16)) err(1, "listen");
    for (;;) {
        struct pollfd watched[MOST_PEERS + 1] = {[MOST_PEERS] = {.fd = listener, .events = POLLIN}};
        for (int slot = 0; slot < MOST_PEERS; slot++)
            watched[slot] =
                (struct pollfd){.fd = peers[slot].socket ? peers[slot].socket : -1, .events = POLLIN};
        if (!poll(watched, MOST_PEERS + 1, PING_MS) && follower) dprintf(follower->socket, "PING\n");
        for (int slot = 0; slot < MOST_PEERS; slot++)
            if (watched[slot].revents && !receive(&peers[slot], handle_as_primary)) dismiss(&peers[slot]);
        if (watched[MOST_PEERS].revents) admit(listener);
        send_what_is_due();
    }
}

static void handle_as_replica(struct peer *primary, const char *verb, int item) {
    if (strcmp(verb, "ITEM") != 0) return;
    append(item);
    sync_log();
    dprintf(primary->socket, "HAVE %d\n", item_count);
}

static _Noreturn void run_replica(const char *host) {
    struct addrinfo *found;
    if (getaddrinfo(host, NULL, &(struct addrinfo){.ai_family = AF_INET}, &found))
        errx(1, "no host %s", host);
    ((struct sockaddr_in *)found->ai_addr)->sin_port = htons(PORT);
    for (;; poll(NULL, 0, RECONNECT_MS)) {
        struct peer primary = {.socket = socket(AF_INET, SOCK_STREAM, 0)};
        struct pollfd watched = {.fd = primary.socket, .events = POLLIN};
        bool is_open = !connect(primary.socket, found->ai_addr, found->ai_addrlen) &&
                       dprintf(primary.socket, "FOLLOW %d\n", item_count) > 0;
        while (is_open) is_open = poll(&watched, 1, SILENCE_MS) > 0 && receive(&primary, handle_as_replica);
        close(primary.socket);
    }
}

int main(int argc, char **argv) {
    bool is_primary = argc > 1 && !strcmp(argv[1], "primary");
    if (!is_primary && argc != 3) errx(2, "usage: item-mirror primary [BUG], or item-mirror replica HOST");
    if (is_primary && argc > 2) bug = argv[2];
    signal(SIGPIPE, SIG_IGN);
    open_log();
    if (is_primary) run_primary();
    run_replica(argv[2]);
}
