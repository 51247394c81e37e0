/* Each handler sends a few messages and sets or cancels a timer, always of a later type, so every run ends.
 */
#include "drawn_world.h"

#include "anyorder/host.h"

#include <stdlib.h>

#include <anyorder/host.h>

const char *const node_names[] = {"A", "B", "C", "D", "E"}, *const message_names[] = {"M0", "M1", "M2", "M3"},
                  *const timer_names[] = {"T0", "T1", "T2", "T3"};
drawn_contract the_contract;
static uint64_t world_seed, wider_random;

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

/* 0 in any other world. It has a stream of its own, so that those stay as they are. */
static uint64_t draw_wider(uint64_t bound) {
    return world_seed < FIRST_WIDER_WORLD ? 0 : draw_below(&wider_random, bound);
}

static int64_t skew_of(const ao_node *node) {
    return ao_wall_clock(node) - AO_EPOCH_US - ao_now();
}

static void check_clocks(const ao_node *node, int place, seen_list *list) {
    bool may_be_wrong = the_contract.node_flags[place] & AO_CLOCK;
    int64_t passed_us = ao_now() - list->true_us[place],
            shown_us = ao_monotonic_clock(node) - list->monotonic_us[place];
    int64_t leeway_us = may_be_wrong ? passed_us * the_contract.max_drift_percent / 100 + 100 : 0;
    ao_assert(llabs(skew_of(node)) <= (may_be_wrong ? the_contract.max_skew_us : 0),
              "the skew is within its bound", "it is not");
    ao_assert(shown_us >= 0 && llabs(shown_us - passed_us) <= leeway_us, "the drift is within its bound",
              "it is not");
    list->true_us[place] = ao_now();
    list->monotonic_us[place] = ao_monotonic_clock(node);
}

/* It is meant for a true time but goes by the wall clock, so that a step changes the order of events. */
static void set_timer(ao_node *node, const char *name, int64_t after_us) {
    after_us = after_us > skew_of(node) ? after_us - skew_of(node) : 1;
    int64_t due_us = ao_monotonic_clock(node) + after_us;
    ao_timer_set(node, name, .after_us = after_us, .payload = &due_us, .size = sizeof due_us);
}

static void change_a_node(ao_node *node, uint64_t *random) {
    const char *last = node_names[the_contract.nodes - 1];
    uint64_t change = draw_below(random, 6);
    if (change == 0) ao_restart(node, .after_us = draw_time_us(random, AO_SECONDS(5)));
    if (change == 1) ao_stop_node(node, last);
    if (change == 2 || change == 3) ao_start_node(node, last, NULL, 0);
}

static void act(ao_node *node, struct seen seen) {
    seen_list *list = ao_state(ao_find("witness"));
    seen.node = *ao_name(node) - 'A';
    seen.at_us = ao_now();
    check_clocks(node, seen.node, list);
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
        set_timer(node, timer_names[seen.type + 1], draw_time_us(&random, AO_SECONDS(40)));
    if (!draw_below(&random, 6)) ao_timer_cancel(node, .name = timer_names[draw_below(&random, TYPES)]);
    if (the_contract.has_changes && seen.type < TYPES - 2) change_a_node(node, &random);
}

static void start(ao_node *node) {
    act(node, (struct seen){.kind = SEEN_START, .type = TYPES - 2});
}

static void handle(ao_node *node, const ao_message *message) {
    if (*message->type == 'T') {
        int64_t late_us = ao_monotonic_clock(node) - AO_PAYLOAD(message, int64_t);
        bool may_be_late = the_contract.node_flags[*ao_name(node) - 'A'] & (AO_PAUSE | AO_LATE_TIMERS);
        ao_assert(late_us >= 0 && (may_be_late || late_us < 100), "a timer goes by its node's clock",
                  "it does not");
    }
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
    uint64_t causal_share = draw_wider(5);
    for (int from = 0; from < drawn->nodes; from++)
        for (int to = 0; to < drawn->nodes; to++) {
            unsigned flags = drawn->link_flags[from][to] =
                (unsigned)draw_below(random, 4) | (draw_wider(3) == 1 ? AO_REDELIVER : 0);
            drawn->causal[from][to] = draw_wider(4) < causal_share;
            drawn->ordered[from][to] = !draw_below(random, 3) || drawn->causal[from][to];
            drawn->latency_us[from][to] = draw_below(random, 3) ? AO_MS(1) : draw_time_us(random, AO_MS(100));
            ao_link(world, node_names[from], node_names[to], .allow = flags ? flags : AO_NOTHING,
                    .ordered = drawn->ordered[from][to], .latency_us = drawn->latency_us[from][to],
                    .causal = drawn->causal[from][to]);
        }
}

/* One for a node that may be stopped at the end would be stuck. */
static void add_command(ao_world *world, drawn_command command) {
    const char *type = command.type ? "C1" : "C0";
    if (the_contract.has_changes && command.node == the_contract.nodes - 1) command.node = 0;
    command.window = AO_WINDOW(command.at_us, command.at_us);
    if (draw_wider(3) == 1) {
        command.window.earliest_us -= (int64_t)draw_wider((uint64_t)command.at_us + 1);
        command.window.latest_us += draw_time_us(&wider_random, AO_SECONDS(30));
        ao_command_within(world, node_names[command.node], type, command.at_us, command.window, "{}");
    } else {
        ao_command(world, node_names[command.node], type, command.at_us, "{}");
    }
    the_contract.commands[the_contract.command_count++] = command;
}

void draw_world(ao_world *world, uint64_t seed) {
    wider_random = ~seed;
    uint64_t random = world_seed = seed;
    drawn_contract *drawn = &the_contract;
    drawn->nodes = 2 + (int)draw_below(&random, MOST_NODES - 1);
    drawn->has_changes = draw_wider(3) == 1;
    drawn->command_count = 0;
    drawn->max_skew_us = AO_MS(1) << 3 * draw_wider(6);
    drawn->max_drift_percent = (int64_t)draw_wider(3) * 25;
    bool has_clocks = draw_wider(2) == 1;
    for (int place = 0; place < drawn->nodes; place++) {
        drawn->node_flags[place] =
            (unsigned)draw_below(&random, 8) * AO_CRASH | (has_clocks && draw_wider(4) ? AO_CLOCK : 0);
        bool is_stopped = drawn->has_changes && place == drawn->nodes - 1 && draw_wider(2);
        ao_on(ao_add_node(world, node_names[place], .start = start, .allow = drawn->node_flags[place],
                          .stopped = is_stopped),
              "*", handle);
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
                .max_outage_us = as_setting(drawn->max_outage_us), .max_skew_us = drawn->max_skew_us,
                .max_drift_percent = (double)drawn->max_drift_percent);
    int64_t at_us = 0;
    for (uint64_t left = 2 + draw_below(&random, 2); left--;
         at_us += draw_below(&random, 3) ? draw_time_us(&random, AO_SECONDS(20)) : 20) {
        int node = (int)draw_below(&random, (uint64_t)drawn->nodes);
        add_command(world, (drawn_command){node, !draw_below(&random, 2), at_us, {0}});
    }
}
