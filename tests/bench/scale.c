/* A relay whose size can be set in six ways. Each hop settles a token, writes a key or moves a timer, where
 * there are any.
 */
#include <anyorder.h>
#include <anyorder/host.h>

#include <stdio.h>

enum { MOST_NODES = 1000 };

struct hop {
    int64_t place, chain, number;
};

static const char *names[MOST_NODES];
static int64_t nodes, chains, hops, tokens, keys, timers; /* the options, which are the same for every run */

static void forward(ao_node *node, struct hop hop) {
    hop.place = (hop.place + 1 + hop.chain % 3) % nodes;
    hop.number++;
    ao_send(node, names[hop.place], "Hop", &hop, sizeof hop);
}

static void set_timer(ao_node *node, int64_t number) {
    ao_timer_set(node, "Expire", .after_us = AO_SECONDS(1) + number, .group = 1 + (uint64_t)number);
}

static void expire(ao_node *node, const ao_message *timer) {
    (void)node, (void)timer;
}

static void start(ao_node *node) {
    for (int64_t chain = 0; chain < chains; chain++) forward(node, (struct hop){.chain = chain});
}

static void receive(ao_node *node, const ao_message *message) {
    struct hop hop = AO_PAYLOAD(message, struct hop);
    int64_t serial = (hop.number - 1) * chains + hop.chain;
    ++*(int64_t *)ao_state(node);
    if (tokens) ao_token_issue(node, "hop", (uint64_t)(serial % tokens));
    if (serial < tokens) ao_token_apply(node, "hop", (uint64_t)serial);
    if (keys) {
        char key[24];
        snprintf(key, sizeof key, "%lld", (long long)(serial % keys));
        ao_store_put(node, key, &serial, sizeof serial);
        ao_commit(node);
    }
    if (timers) {
        ao_timer_cancel(node, .group = 1 + (uint64_t)(serial % timers));
        set_timer(node, serial % timers);
    }
    if (hop.number < hops) forward(node, hop);
}

static void fields(ao_node *node, ao_fields *out) {
    ao_field_int(out, "received", *(int64_t *)ao_state(node));
}

static void setup(ao_world *world) {
    nodes = ao_option_int("nodes"), chains = ao_option_int("chains"), hops = ao_option_int("hops");
    tokens = ao_option_int("tokens"), keys = ao_option_int("keys"), timers = ao_option_int("timers");
    ao_assert(nodes > 0 && nodes <= MOST_NODES, "nodes", "there must be 1 to %d nodes", MOST_NODES);
    for (int place = 0; place < nodes && place < MOST_NODES; place++) {
        char name[16];
        snprintf(name, sizeof name, "N%d", place);
        names[place] = ao_intern(name);
        ao_node *node = ao_add_node(world, name, .state_size = sizeof(int64_t), .start = place ? NULL : start,
                                    .fields = fields);
        ao_on(node, "Hop", receive);
        ao_on(node, "Expire", expire);
    }
    if (tokens) ao_token_kind(world, "hop");
}

static const ao_option options[] = {{.name = "nodes", .fallback = "10"},
                                    {.name = "chains", .fallback = "10"},
                                    {.name = "hops", .fallback = "1000"},
                                    {.name = "tokens"},
                                    {.name = "keys"},
                                    {.name = "timers"},
                                    {0}};

AO_MODEL("scale", .setup = setup, .options = options);
