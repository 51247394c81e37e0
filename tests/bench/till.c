/* model/ledger/ledger.lua with 20 payments, kills and resets, and its client in C. */
#include <anyorder/blocking.h>
#include <anyorder/program.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PAYMENTS = 20, PORT = 7300, LONGEST_ANSWER = 400 };

static bool try_to_ask(ao_node *node, int socket, const char *request, char *answer) {
    if (ao_socket_send(node, socket, request, strlen(request), AO_SECONDS(1)) < 0) return false;
    for (int64_t size = 0, part; !size || answer[size - 1] != '\n'; answer[size += part] = 0)
        if ((part = ao_socket_receive(node, socket, answer + size, (size_t)(LONGEST_ANSWER - size),
                                      AO_SECONDS(1))) <= 0)
            return false;
    return true;
}

static void ask(ao_node *node, int *socket, const char *request, char *answer) {
    for (;; ao_sleep(node, AO_MS(500))) {
        if (*socket < 0) *socket = ao_tcp_connect(node, "ledger", PORT, 0);
        if (*socket >= 0 && try_to_ask(node, *socket, request, answer)) return;
        if (*socket >= 0) ao_socket_close(node, *socket);
        *socket = -1;
    }
}

static void pay(ao_node *node) {
    char request[16], answer[LONGEST_ANSWER + 1];
    int socket = -1;
    for (int id = 1; id <= PAYMENTS; id++) {
        snprintf(request, sizeof request, "PAY %d\n", id);
        ask(node, &socket, request, answer);
        ao_token_issue(node, "payment", (uint64_t)id);
    }
    ao_receive(node, "Audit");
    ask(node, &socket, "LIST\n", answer);
    for (char *at = answer + strlen("OK"); *at == ' ';)
        ao_token_apply(node, "payment", strtoull(at, &at, 10));
}

static void setup(ao_world *world) {
    ao_add_program(world, "ledger", "ledger/ledger.node", .arguments = (const char *[]){"7300", NULL},
                   .allow = AO_CRASH | AO_RESET);
    ao_accept(ao_add_blocking_node(world, "till", .start = pay), "Audit");
    ao_token_kind(world, "payment");
    ao_command(world, "till", "Audit", AO_AFTER_HEAL + AO_SECONDS(5), "{}");
}

AO_MODEL("till", .setup = setup);
