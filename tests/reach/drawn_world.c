/* Each handler sends a few messages and sets or cancels a timer, always of a later type, so every run ends.
 */
#include "drawn_world.h"

#include <anyorder/host.h>

const char *const node_names[] = {"A", "B", "C", "D", "E"}, *const message_names[] = {"M0", "M1", "M2", "M3"},
                  *const timer_names[] = {"T0", "T1", "T2", "T3"};
drawn_contract the_contract;
static uint64_t world_seed;

uint64_t draw_below(uint64_t *state, uint64_t bound) {
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    uint64_t mixed = (*state ^ *state >> 31) * UINT64_C(0xbf58476d1ce4e5b9);
    return (mixed >> 20) % bound;
}

int64_t draw_time_us(uint64_t *state, int64_t most_us) {
    int64_t time_us = most_us >> draw_below(state, 16);
    return time_us - (int64_t)draw_below(state, (uint64_t)time_us / 2 + 1) + (time_us < 2);
}

const seen_list *what_was_seen(void) {
    return ao_state(ao_find("witness"));
}

static void act(ao_node *node, struct seen seen) {
    seen_list *list = ao_state(ao_find("witness"));
    seen.node = *ao_name(node) - 'A';
    seen.at_us = ao_now();
    uint64_t random = world_seed * 1000 + (uint64_t)(seen.node * 100 + (int)seen.kind * 10 + seen.type);
    bool is_last = seen.type == TYPES - 1, is_boot = seen.kind == SEEN_START && !ao_now();
    seen.effects = is_last || is_boot ? 0 : (int)draw_below(&random, 2) + (seen.kind == SEEN_COMMAND);
    if (list->count < MOST_SEEN && ao_counts()) list->all[list->count++] = seen;
    for (int sent = 0; sent < seen.effects; sent++) {
        int to =
            (seen.node + 1 + (int)draw_below(&random, (uint64_t)the_contract.nodes - 1)) % the_contract.nodes;
        ao_send(node, node_names[to], message_names[seen.type + 1], NULL, 0);
    }
    if (!is_last && !is_boot && !draw_below(&random, 3))
        ao_timer_set(node, timer_names[seen.type + 1], .after_us = draw_time_us(&random, AO_SECONDS(40)));
    if (!draw_below(&random, 6)) ao_timer_cancel(node, .name = timer_names[draw_below(&random, TYPES)]);
}

static void start(ao_node *node) {
    act(node, (struct seen){.kind = SEEN_START, .type = TYPES - 2});
}

static void handle(ao_node *node, const ao_message *message) {
    act(node, (struct seen){.kind = message->from           ? SEEN_MESSAGE
                                    : *message->type == 'T' ? SEEN_TIMER
                                                            : SEEN_COMMAND,
                            .from = message->from ? *message->from - 'A' : 0,
                            .type = message->type[1] - '0'});
}

static int64_t draw_bound(uint64_t *random, int64_t drawn) {
    return draw_below(random, 3) ? NO_BOUND : draw_below(random, 8) ? drawn : 0;
}

static int64_t as_setting(int64_t bound) {
    return bound == NO_BOUND ? 0 : bound ? bound : AO_NONE;
}

static void draw_links(ao_world *world, uint64_t *random) {
    drawn_contract *drawn = &the_contract;
    for (int from = 0; from < drawn->nodes; from++)
        for (int to = 0; to < drawn->nodes; to++) {
            unsigned flags = drawn->link_flags[from][to] = (unsigned)draw_below(random, 4);
            drawn->ordered[from][to] = !draw_below(random, 3);
            drawn->latency_us[from][to] = draw_below(random, 3) ? AO_MS(1) : draw_time_us(random, AO_MS(100));
            ao_link(world, node_names[from], node_names[to], .allow = flags ? flags : AO_NOTHING,
                    .ordered = drawn->ordered[from][to], .latency_us = drawn->latency_us[from][to]);
        }
}

void draw_world(ao_world *world, uint64_t seed) {
    uint64_t random = world_seed = seed;
    drawn_contract *drawn = &the_contract;
    drawn->nodes = 2 + (int)draw_below(&random, MOST_NODES - 1);
    for (int place = 0; place < drawn->nodes; place++) {
        drawn->node_flags[place] = (unsigned)draw_below(&random, 8) * AO_CRASH;
        ao_on(ao_add_node(world, node_names[place], .start = start, .allow = drawn->node_flags[place]), "*",
              handle);
    }
    ao_add_node(world, "witness", .state_size = sizeof(seen_list));
    draw_links(world, &random);
    drawn->horizon_us = draw_below(&random, 4) ? NO_BOUND : AO_SECONDS(200);
    drawn->max_drops = draw_bound(&random, 1 + (int64_t)draw_below(&random, 2));
    drawn->max_crashes = draw_bound(&random, 1);
    drawn->max_delay_us = draw_bound(&random, draw_time_us(&random, AO_SECONDS(60)));
    drawn->max_outage_us = draw_bound(&random, draw_time_us(&random, AO_SECONDS(60)));
    ao_contract(world, .horizon_us = as_setting(drawn->horizon_us),
                .max_drops = (unsigned)as_setting(drawn->max_drops),
                .max_crashes = (unsigned)as_setting(drawn->max_crashes),
                .max_delay_us = as_setting(drawn->max_delay_us),
                .max_outage_us = as_setting(drawn->max_outage_us));
    int64_t at_us = 0;
    for (uint64_t left = 2 + draw_below(&random, 2); left--;
         at_us += draw_below(&random, 3) ? draw_time_us(&random, AO_SECONDS(20)) : 20) {
        const char *node = node_names[draw_below(&random, (uint64_t)drawn->nodes)];
        ao_command(world, node, draw_below(&random, 2) ? "C0" : "C1", at_us, "{}");
    }
}
