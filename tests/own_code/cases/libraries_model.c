/* Calls the libraries that node code calls too. For the model they are as they were, and have one state. */
#include "cases.h"
#include "library.h"

#include <anyorder/isolate.h>

long ao_wrap_getppid(void) {
    return WRAPPED_PARENT;
}

static void start(ao_node *node) {
    perform(ao_option_text("case"));
    ao_send(node, "plain", "Done", NULL, 0);
}

static int linked_before, shared_before;

/* Both isolated nodes have counted by now. */
static void done(ao_node *node, const ao_message *message) {
    (void)node, (void)message;
    assert(linked_count() > linked_before + 2 && shared_count() > shared_before + 2);
    assert(linked_time() > SIMULATED_TIME && shared_time() > SIMULATED_TIME);
    assert(linked_parent() > 0 && shared_parent() > 0);
}

static void setup(ao_world *world) {
    linked_before = linked_count(), shared_before = shared_count();
    linked_remove("models-first");
    shared_remove("models-second");
    ao_isolate(ao_add_node(world, "A", .start = start));
    ao_isolate(ao_add_node(world, "B", .start = start));
    ao_on(ao_add_node(world, "plain"), "Done", done);
}

static const ao_option options[] = {{.name = "case"}, {0}};

AO_MODEL("libraries", .setup = setup, .options = options);
