/* Has two isolated nodes perform the case that --set names. */
#include "cases.h"

#include <anyorder/isolate.h>

#include <stdlib.h>

static void start(ao_node *node) {
    perform(ao_option_text("case"));
    ao_send(node, "A", "Done", NULL, 0);
}

static void done(ao_node *node, const ao_message *message) {
    (void)node, (void)message;
}

static void setup(ao_world *world) {
    setenv("SET_BY_MODEL", "yes", 1);
    ao_on(ao_isolate(ao_add_node(world, "A", .start = start)), "Done", done);
    ao_isolate(ao_add_node(world, "B", .start = start));
}

static const ao_option options[] = {{.name = "case"}, {0}};

AO_MODEL("cases", .setup = setup, .options = options);
