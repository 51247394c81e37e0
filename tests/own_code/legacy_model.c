/* Three nodes that run one source, and scenarios in which that source goes wrong. */
#include "legacy.h"

#include <anyorder/blocking.h>
#include <anyorder/isolate.h>

#include <stdio.h>
#include <stdlib.h>

extern int counter;
long ao_real_fee(long cents);

long ao_wrap_fee(long cents) {
    return ao_real_fee(cents) + 1;
}

int ao_wrap_net_send(const char *text) {
    ao_send(ao_self(), "C", text, NULL, 0);
    return 0;
}

FILE *ao_wrap_fopen(const char *path, const char *mode) {
    (void)path;
    return fmemopen("7", 1, mode);
}

static void fields(ao_node *node, ao_fields *out) {
    (void)node;
    ao_field_int(out, "counter", counter);
    ao_field_int(out, "constructed", constructed);
}

static void handle(ao_node *node, const ao_message *message) {
    switch (*message->type) {
    case 'B': /* Begin */
        ao_send(node, "B", "Open", NULL, 0);
        ao_send(node, "B", "Use", NULL, 0);
        if (ao_option_int("close")) ao_send(node, "B", "Close", NULL, 0);
        break;
    case 'O': session_open(), free(session_name()); break;
    case 'U': session_use(); break;
    case 'C': session_close(); break;
    case 'T': start_thread(); break;
    case 'S': open_socket(); break;
    case 'E': give_up(); break;
    case 'Z': set_zone(); break;
    case 'W': nap(); break;
    default: count_up(); break;
    }
}

static void sleeper(ao_node *node) {
    *(long *)ao_state(node) = nap();
}

static void setup(ao_world *world) {
    for (const char *const *name = (const char *[]){"A", "B", "C", NULL}; *name; name++)
        ao_on(ao_isolate(ao_add_node(world, *name, .fields = fields,
                                     .allow = ao_option_int("close") ? 0 : AO_CRASH)),
              "*", handle);
    ao_on(ao_add_node(world, "plain"), "*", handle);
    ao_isolate(ao_add_blocking_node(world, "sleeper", .state_size = sizeof(long), .start = sleeper));
    ao_contract(world, .allow = ao_option_int("clock") ? AO_CLOCK : 0);
    ao_command(world, ao_option_text("node"), ao_option_text("command"), 0, NULL);
}

static const ao_option options[] = {{"command", .fallback = "Begin"},
                                    {"node", .fallback = "A"},
                                    {.name = "clock", .summary = "1 lets clocks be wrong"},
                                    {.name = "close"},
                                    {0}};

AO_MODEL("legacy", .setup = setup, .options = options);
