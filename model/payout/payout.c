/* Both ends of a payout over nng's request and reply: "payout bank URL [fixed]" and "payout game URL". nng
 * repeats a request whose answer has not come, so the bank must know it again. */
#include <err.h>
#include <nng/nng.h>
#include <nng/protocol/reqrep0/rep.h>
#include <nng/protocol/reqrep0/req.h>
#include <stdio.h>
#include <string.h>

static void check(int error) {
    if (error) errx(1, "%s", nng_strerror(error));
}

static void run_bank(const char *url, bool knows_repeats) {
    nng_socket socket;
    bool is_paid[256] = {0};
    FILE *log = fopen("paid", "a");
    if (!log) err(1, "paid");
    check(nng_rep0_open(&socket));
    check(nng_listen(socket, url, NULL, 0));
    for (unsigned char id;;) {
        check(nng_recv(socket, &id, &(size_t){1}, 0));
        if (!knows_repeats || !is_paid[id]) fputc(id, log);
        is_paid[id] = true;
        fflush(log);
        check(nng_send(socket, &id, 1, 0));
    }
}

static void run_game(const char *url) {
    nng_socket socket;
    check(nng_req0_open(&socket));
    check(nng_socket_set_ms(socket, NNG_OPT_REQ_RESENDTIME, 1000));
    check(nng_dial(socket, url, NULL, NNG_FLAG_NONBLOCK));
    for (const char *id = "ab"; *id; id++) {
        char answer;
        check(nng_send(socket, (void *)id, 1, 0));
        check(nng_recv(socket, &answer, &(size_t){1}, 0));
    }
    nng_close(socket);
}

int main(int argc, char **argv) {
    if (argc < 3) errx(2, "usage: payout bank URL [fixed], or payout game URL");
    if (!strcmp(argv[1], "bank")) run_bank(argv[2], argc > 3);
    run_game(argv[2]);
}
