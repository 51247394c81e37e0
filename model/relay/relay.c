/* The speed workload: eight chains of 32 hops among six nodes. `bare_loop.c` does the same with no harness.
 */
#include <anyorder.h>

enum { NODES = 6, CHAINS = 8, HOPS = 32 };

struct hop {
    uint64_t chain, number;
};

struct relay {
    unsigned place;
    int64_t counter;
};

static const char *const names[NODES] = {"N0", "N1", "N2", "N3", "N4", "N5"};

static void forward(ao_node *node, unsigned from, struct hop hop) {
    unsigned to = (from + 1 + hop.chain) % NODES;
    ao_send(node, names[to == from ? (from + 1) % NODES : to], "Hop", &hop, sizeof hop);
}

static void start_chains(ao_node *node) {
    for (unsigned chain = 0; chain < CHAINS; chain++) forward(node, 0, (struct hop){chain, 1});
}

static void receive(ao_node *node, const ao_message *message) {
    struct relay *relay = ao_state(node);
    struct hop hop = AO_PAYLOAD(message, struct hop);
    relay->counter += (int64_t)hop.number;
    if (hop.number < HOPS) forward(node, relay->place, (struct hop){hop.chain, hop.number + 1});
}

static void fields(ao_node *node, ao_fields *out) {
    const struct relay *relay = ao_state(node);
    ao_field_int(out, "counter", relay->counter);
}

static void check_total(ao_world *world) {
    (void)world;
    int64_t total = 0;
    for (int place = 0; place < NODES; place++)
        total += ((const struct relay *)ao_state(ao_find(names[place])))->counter;
    ao_assert(total == CHAINS * HOPS * (HOPS + 1) / 2, "every hop is counted", "the counters add up to %lld",
              (long long)total);
}

static void setup(ao_world *world) {
    for (unsigned place = 0; place < NODES; place++) {
        ao_node *node = ao_add_node(world, names[place], .state_size = sizeof(struct relay),
                                    .initial_state = &(struct relay){.place = place},
                                    .start = place ? NULL : start_chains, .fields = fields);
        ao_on(node, "Hop", receive);
    }
    ao_check(world, .at_end = check_total);
}

AO_MODEL("relay", .summary = "the speed workload: 256 small messages a run among six nodes", .setup = setup);
