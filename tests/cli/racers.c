/* Senders whose messages race, in shapes small enough to count the orders by hand. */
#include <anyorder.h>

#include <stdlib.h>
#include <string.h>

struct seen {
    char senders[8];
};

static void to_left(ao_node *node) {
    ao_send(node, "left", "Put", NULL, 0);
}

static void to_both(ao_node *node) {
    to_left(node);
    ao_send(node, "right", "Put", NULL, 0);
}

static void twice_to_left(ao_node *node) {
    to_left(node);
    to_left(node);
}

static void put(ao_node *node, const ao_message *message) {
    struct seen *seen = ao_state(node);
    seen->senders[strlen(seen->senders)] = *message->from;
    if (strcmp(seen->senders, "cba") != 0) return;
    if (ao_option_has("bug", "dies")) abort();
    ao_assert(!ao_option_has("bug", "on"), "never backwards", "the order was %s", seen->senders);
}

static void put_and_echo(ao_node *node, const ao_message *message) {
    put(node, message);
    if (strlen(((struct seen *)ao_state(node))->senders) == 1) ao_send(node, "left", "Echo", NULL, 0);
}

static void last_sender(ao_node *node, ao_fields *out) {
    ao_field_int(out, "last", ((struct seen *)ao_state(node))->senders[2]);
}

/* Each pair of last senders is an outcome of its own, so their digests may differ. */
static void name_outcome(ao_world *world) {
    (void)world;
    const struct seen *left = ao_state(ao_find("left")), *right = ao_state(ao_find("right"));
    ao_outcome((char[]){left->senders[2], right->senders[2], 0});
}

static ao_node *add_receiver(ao_world *world, const char *name, void (*fields)(ao_node *, ao_fields *)) {
    ao_node *node = ao_add_node(world, name, .state_size = sizeof(struct seen), .fields = fields);
    ao_on(node, "Put", put);
    return node;
}

static void add_senders(ao_world *world, void (*start)(ao_node *node)) {
    for (char name[] = "a"; *name <= 'c'; ++*name) ao_add_node(world, name, .start = start);
}

static void single(ao_world *world) {
    add_receiver(world, "left", NULL);
    ao_add_node(world, "a", .start = to_left);
}

static void three(ao_world *world) {
    add_receiver(world, "left", NULL);
    add_senders(world, to_left);
}

static void pair(ao_world *world) {
    add_receiver(world, "left", last_sender);
    add_receiver(world, "right", last_sender);
    add_senders(world, to_both);
    ao_check(world, .at_end = name_outcome);
}

static void chain(ao_world *world) {
    ao_node *left = ao_add_node(world, "left", .state_size = sizeof(struct seen));
    ao_on(left, "Put", put_and_echo);
    ao_on(left, "Echo", put);
    ao_add_node(world, "a", .start = twice_to_left);
    ao_link(world, .ordered = true);
}

static const ao_scenario scenarios[] = {{.name = "single", .setup = single},
                                        {.name = "three", .setup = three},
                                        {.name = "pair", .setup = pair},
                                        {.name = "chain", .setup = chain},
                                        {0}};
static const ao_option options[] = {{.name = "bug"}, {0}};

AO_MODEL("racers", .scenarios = scenarios, .options = options);
