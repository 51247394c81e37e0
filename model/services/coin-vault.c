/* Game servers pay coins into a vault: "coin-vault vault [BUG]" and "coin-vault game HOST NUMBER AWARDS".
 * A game repeats each numbered award over UDP until it is acknowledged. The vault journals it first, and now
 * and then folds the journal into a checkpoint. A datagram of one byte asks for the balance. */
#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <netdb.h>
#include <poll.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PORT = 7500, MOST_GAMES = 8, RECORDS_PER_CHECKPOINT = 4 };
enum { ROUND_MS = 5000, RETRY_MS = 1000 };

/* The same bytes serve as request, acknowledgement and record of the journal. */
struct award {
    uint32_t game, number, coins, checksum;
};

struct books {
    uint32_t balance, last_number[MOST_GAMES];
};

static const char *bug = "";
static struct books books;
static int folder, journal, record_count;
static bool is_short_of_room; /* so the next checkpoint is early */

static bool planted(const char *name) {
    return !strcmp(bug, name);
}

static uint32_t checksum_of(struct award award) {
    return ((award.game * 31 + award.number) * 31 + award.coins) * 2654435761U + 1;
}

static bool is_sound(struct award award) {
    return award.game < MOST_GAMES && award.checksum == checksum_of(award);
}

static bool is_new(struct award award) {
    return award.number > books.last_number[award.game];
}

static void apply(struct award award) {
    books.balance += award.coins;
    books.last_number[award.game] = award.number;
}

/* Leaves the journal with its whole records and nothing after them. */
static void trim_journal(void) {
    if (ftruncate(journal, record_count * (off_t)sizeof(struct award)) || fsync(journal)) err(1, "journal");
}

static void recover(void) {
    int checkpoint = open("checkpoint", O_RDONLY);
    if (checkpoint >= 0 && read(checkpoint, &books, sizeof books) != sizeof books) errx(1, "bad checkpoint");
    if (checkpoint >= 0) close(checkpoint);
    folder = open(".", O_RDONLY);
    journal = open("journal", O_RDWR | O_CREAT | O_APPEND, 0600);
    if (journal < 0 || fsync(folder)) err(1, "journal");
    for (struct award award; read(journal, &award, sizeof award) == sizeof award && is_sound(award);) {
        if (is_new(award)) apply(award);
        record_count++;
    }
    trim_journal();
}

/* A failure does no harm: the journal stays, and the next award tries again. */
static void write_checkpoint(void) {
    int mode = planted("draft-not-emptied") ? O_APPEND : O_TRUNC;
    int draft = open("checkpoint.new", O_WRONLY | O_CREAT | mode, 0600);
    if (draft < 0) return;
    bool is_written = write(draft, &books, sizeof books) == sizeof books && !fsync(draft);
    close(draft);
    if (!is_written || rename("checkpoint.new", "checkpoint")) {
        unlink("checkpoint.new");
        return;
    }
    if (fsync(folder)) return;
    record_count = 0;
    is_short_of_room = false;
    trim_journal();
}

/* False if the disk has no room. */
static bool book(struct award award) {
    if (write(journal, &award, sizeof award) != sizeof award) {
        if (!planted("half-record-stays")) trim_journal();
        is_short_of_room = true;
        return false;
    }
    if (fsync(journal)) err(1, "journal");
    apply(award);
    if (++record_count >= RECORDS_PER_CHECKPOINT || is_short_of_room) write_checkpoint();
    return true;
}

static _Noreturn void run_vault(void) {
    recover();
    if (record_count) write_checkpoint();
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(PORT)};
    int server = socket(AF_INET, SOCK_DGRAM, 0);
    if (bind(server, (struct sockaddr *)&address, sizeof address)) err(1, "bind");
    for (;;) {
        struct award award;
        struct sockaddr *from = (struct sockaddr *)&address;
        ssize_t size = recvfrom(server, &award, sizeof award, 0, from, &(socklen_t){sizeof address});
        if (size == 1) sendto(server, &books.balance, sizeof books.balance, 0, from, sizeof address);
        if (size == sizeof award && is_sound(award) && (!is_new(award) || book(award)))
            sendto(server, &award, sizeof award, 0, from, sizeof address);
    }
}

static void deliver(int client, const struct addrinfo *vault, struct award award) {
    struct pollfd watched = {.fd = client, .events = POLLIN};
    for (;;) {
        sendto(client, &award, sizeof award, 0, vault->ai_addr, vault->ai_addrlen);
        while (poll(&watched, 1, RETRY_MS) > 0) {
            struct award answer;
            if (recv(client, &answer, sizeof answer, 0) == sizeof answer && answer.number == award.number)
                return;
        }
    }
}

/* Round N awards N coins. After a restart it goes on from the last round that was acknowledged. */
static void run_game(const char *host, uint32_t game, uint32_t rounds) {
    struct addrinfo *vault;
    if (getaddrinfo(host, NULL, &(struct addrinfo){.ai_family = AF_INET}, &vault))
        errx(1, "no host %s", host);
    ((struct sockaddr_in *)vault->ai_addr)->sin_port = htons(PORT);
    int client = socket(AF_INET, SOCK_DGRAM, 0), progress = open("progress", O_RDWR | O_CREAT, 0600);
    uint32_t done = 0;
    if (read(progress, &done, sizeof done) < 0) err(1, "progress");
    while (done < rounds) {
        poll(NULL, 0, ROUND_MS + 300 * (int)game);
        done++;
        struct award award = {.game = game, .number = done, .coins = done};
        award.checksum = checksum_of(award);
        deliver(client, vault, award);
        if (pwrite(progress, &done, sizeof done, 0) != sizeof done || fsync(progress)) err(1, "progress");
    }
    freeaddrinfo(vault);
}

int main(int argc, char **argv) {
    bool is_vault = argc > 1 && !strcmp(argv[1], "vault");
    if (!is_vault && argc != 5)
        errx(2, "usage: coin-vault vault [BUG], or coin-vault game HOST NUMBER AWARDS");
    if (is_vault && argc > 2) bug = argv[2];
    if (is_vault) run_vault();
    run_game(argv[2], (uint32_t)strtoul(argv[3], NULL, 10), (uint32_t)strtoul(argv[4], NULL, 10));
}
