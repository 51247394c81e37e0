/* Two devices try to spend the one coin of the purse in server.c. */
#include <anyorder/blocking.h>
#include <anyorder/program.h>

enum { PORT = 7500 };

static void spend(ao_node *node) {
    char answer = 0;
    ao_sleep(node, AO_MS(*ao_name(node) == 'p' ? 1 : 5));
    int socket = ao_tcp_connect(node, "purse", PORT, 0);
    if (socket < 0) return;
    ao_socket_send(node, socket, ao_name(node), 1, 0);
    ao_socket_receive(node, socket, &answer, 1, 0);
    ao_socket_close(node, socket);
    if (answer == 'Y') ao_token_apply(node, "coin", 1);
}

static void run_phone(ao_node *node) {
    ao_token_issue(node, "coin", 1);
    spend(node);
}

static void check_log(ao_world *world) {
    (void)world;
    size_t size = 0;
    ao_machine_file(ao_find("purse"), "/data/spent", &size);
    ao_assert(size == 1, "logged-once", "the log has %zu entries", size);
}

static void setup(ao_world *world) {
    ao_add_program(world, "purse", SERVER,
                   .arguments = (const char *[]){ao_option_int("fixed") ? "early" : "late", NULL});
    ao_add_blocking_node(world, "phone", .start = run_phone);
    ao_add_blocking_node(world, "tablet", .start = spend);
    ao_token_kind(world, "coin");
    ao_check(world, .at_end = check_log);
}

static const ao_option options[] = {{.name = "fixed", .summary = "1 mends the bug", .fallback = "0"}, {0}};

AO_MODEL("purse", .summary = "an unmodified libuv server lets one coin be spent twice", .setup = setup,
         .options = options);
