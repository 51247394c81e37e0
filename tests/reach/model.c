/* A drawn world as a model. Its bug is one order of events: what each node handled, in turn.
 * With `draw`, the run with no faults prints a schedule that it draws by simple rules of its own. */
#include "drawn_world.h"

#include <inttypes.h>
#include <stdio.h>

static uint32_t hash_orders(const seen_list *seen) {
    uint64_t hash = 0;
    for (int node = 0; node < MOST_NODES; node++)
        for (const struct seen *one = seen->all; one < seen->all + seen->count; one++) {
            hash += one->node == node
                        ? (uint64_t)(1 + node * 1000 + (int)one->kind * 100 + one->from * 10 + one->type)
                        : 0;
            if (one->node == node) hash += draw_below(&hash, UINT32_MAX);
        }
    return (uint32_t)(hash >> 32);
}

static int occurrence_of(const seen_list *seen, const struct seen *event) {
    int occurrence = 0;
    for (const struct seen *one = seen->all; one <= event; one++)
        occurrence += one->kind == event->kind && one->node == event->node && one->from == event->from &&
                      one->type == event->type;
    return occurrence;
}

static void print_event(const seen_list *seen, const struct seen *event, bool with_node) {
    int occurrence = occurrence_of(seen, event);
    if (event->kind == SEEN_MESSAGE)
        printf("%s->%s M%d #%d", node_names[event->from], node_names[event->node], event->type, occurrence);
    else
        printf("%s %s%d #%d", with_node ? node_names[event->node] : "",
               event->kind == SEEN_TIMER ? "timer T" : "command C", event->type, occurrence);
}

/* Any length, or one that ends near another event. */
static int64_t draw_length_us(uint64_t *random, const seen_list *seen, int64_t from_us, int64_t bound_us) {
    int64_t near_us = seen->all[draw_below(random, (uint64_t)seen->count)].at_us - from_us - 2500 +
                      (int64_t)draw_below(random, 2) * 2490 + (int64_t)draw_below(random, 30);
    int64_t length_us = near_us > 0 && draw_below(random, 2) ? near_us : draw_time_us(random, AO_SECONDS(60));
    return bound_us == NO_BOUND || length_us <= bound_us ? length_us : draw_time_us(random, bound_us);
}

static void print_cut(uint64_t *random) {
    int sides[MOST_NODES], count = the_contract.nodes, near = (int)draw_below(random, (uint64_t)count);
    for (int node = 0; node < count; node++) sides[node] = (int)draw_below(random, 5) % 3;
    sides[near] = 0;
    sides[(near + 1 + (int)draw_below(random, (uint64_t)count - 1)) % count] = 1;
    for (int side = 0; side < 2; side++) {
        const char *before = !side ? "cut " : draw_below(random, 4) ? " from " : "->";
        for (int node = 0; node < count; node++)
            if (sides[node] == side) printf("%s%s", before, node_names[node]), before = ",";
    }
}

static bool print_event_fault(uint64_t *random, const seen_list *seen, const struct seen *event) {
    unsigned flags = event->kind == SEEN_MESSAGE ? the_contract.link_flags[event->from][event->node] : 0;
    uint64_t kind = draw_below(random, 4);
    bool may_lag = event->kind == SEEN_MESSAGE ||
                   (event->kind == SEEN_TIMER && the_contract.node_flags[event->node] & AO_LATE_TIMERS);
    if (kind == 0   ? !(flags & AO_LOSE) || !the_contract.max_drops
        : kind == 1 ? !(flags & AO_DUPLICATE)
                    : !may_lag)
        return false;
    printf("%s ", kind == 0 ? "drop" : kind == 1 ? "duplicate" : "lag");
    print_event(seen, event, true);
    if (kind)
        printf(" %s %" PRId64 "us", kind == 1 ? "after" : "by",
               draw_length_us(random, seen, event->at_us, the_contract.max_delay_us));
    return true;
}

static bool print_outage(uint64_t *random, const seen_list *seen, const struct seen *event) {
    uint64_t kind = draw_below(random, 5);
    int64_t at_us = event->at_us + (draw_below(random, 2) ? 1 : -1) * draw_time_us(random, AO_SECONDS(1));
    if (at_us < 1) at_us = 1;
    if (kind < 3 && !(the_contract.node_flags[event->node] & (kind == 2 ? AO_PAUSE : AO_CRASH))) return false;
    if (kind < 3)
        printf("%s %s", kind == 2 ? "pause" : "crash", node_names[event->node]);
    else
        print_cut(random);
    if (kind) {
        printf(" at %" PRId64 "us", at_us);
    } else {
        printf(" in ");
        print_event(seen, event, false);
        printf(" after %d effects", (int)draw_below(random, 1 + (uint64_t)event->effects));
    }
    printf(" for %" PRId64 "us", draw_length_us(random, seen, at_us, the_contract.max_outage_us));
    return true;
}

static bool print_move(uint64_t *random, const seen_list *seen) {
    const drawn_command *moved =
        &the_contract.commands[draw_below(random, (uint64_t)the_contract.command_count)];
    int64_t from_us = moved->window.earliest_us, room_us = moved->window.latest_us - from_us;
    int occurrence = 0;
    for (const drawn_command *one = the_contract.commands; one <= moved; one++)
        occurrence += one->node == moved->node && one->type == moved->type;
    if (room_us)
        printf("move command %s C%d #%d to %" PRId64 "us", node_names[moved->node], moved->type, occurrence,
               from_us + draw_length_us(random, seen, from_us, room_us));
    return room_us;
}

static bool print_clock_fault(uint64_t *random, const struct seen *event, bool drifts) {
    if (!(the_contract.node_flags[event->node] & AO_CLOCK) || (drifts && !the_contract.max_drift_percent))
        return false;
    int64_t size = 1 + (int64_t)draw_below(random, (uint64_t)(drifts ? the_contract.max_drift_percent
                                                                     : the_contract.max_skew_us));
    printf("%s %s by %s%" PRId64 "%s", drifts ? "drift" : "clock", node_names[event->node],
           draw_below(random, 2) ? "-" : "", size, drifts ? "%" : "us");
    printf(" at %" PRId64 "us", (int64_t)draw_below(random, (uint64_t)event->at_us + 1));
    return true;
}

static bool print_wider_fault(uint64_t *random, const seen_list *seen, const struct seen *event) {
    if (ao_option_has("kind", "move")) return print_move(random, seen);
    if (!ao_option_has("kind", "redeliver"))
        return print_clock_fault(random, event, ao_option_has("kind", "drift"));
    if (event->kind != SEEN_MESSAGE || !(the_contract.link_flags[event->from][event->node] & AO_REDELIVER))
        return false;
    printf("redeliver %s->%s from M%d #%d after %" PRId64 "us", node_names[event->from],
           node_names[event->node], event->type, occurrence_of(seen, event),
           draw_length_us(random, seen, event->at_us, the_contract.max_delay_us));
    return true;
}

static void print_schedule(const seen_list *seen, uint64_t random, int64_t faults) {
    for (int tries = 0; faults && tries < 100; tries++) {
        const struct seen *event = &seen->all[draw_below(&random, (uint64_t)seen->count)];
        if (event->kind == SEEN_START) continue;
        printf("drawn: ");
        if (ao_option_text("kind") && faults == 1)
            faults -= print_wider_fault(&random, seen, event);
        else
            faults -= (draw_below(&random, 2) ? print_event_fault : print_outage)(&random, seen, event);
        printf("\n");
    }
}

static void at_end(ao_world *world) {
    (void)world;
    const seen_list *seen = what_was_seen();
    if (ao_option_text("draw"))
        print_schedule(seen, (uint64_t)ao_option_int("draw"), ao_option_int("faults"));
    if (!ao_option_text("bug")) {
        char name[16];
        snprintf(name, sizeof name, "%" PRIu32, hash_orders(seen));
        ao_outcome(name);
    }
    ao_assert(!ao_option_text("bug") || hash_orders(seen) != ao_option_int("bug"),
              "the planted order never comes", "it came");
}

static void setup(ao_world *world) {
    draw_world(world, (uint64_t)ao_option_int("world"));
    ao_check(world, .at_end = at_end);
}

static const ao_option options[] = {
    {.name = "world", .summary = "its seed"},
    {.name = "draw", .summary = "the seed of a schedule to print"},
    {.name = "faults", .summary = "of that schedule"},
    {.name = "kind", .summary = "of its last fault: redeliver, move, clock or drift"},
    {.name = "bug", .summary = "the order that fails; without it, a run's outcome is its order"},
    {0}};

AO_MODEL("drawn-world", .setup = setup, .options = options);
