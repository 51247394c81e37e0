/* In drawn worlds, no schedule that the search makes leaves the contract, as this file reads it from the
 * trace. */
#include "../unit/bench.h"
#include "drawn_world.h"
#include "schedule/order.h"
#include "search/mutate.h"

enum { WORLDS = 300, INPUTS = 60, MOST_MESSAGES = 2000 };

static uint64_t seed;
static const bench *checked;

#define REQUIRE(condition) \
    do { \
        if (!(condition)) fail_msg("world %d: %s\n%s", (int)seed, #condition, text_string(&checked->fired)); \
    } while (0)

static int place_of(name_id node) {
    return *name_text(node) - 'A';
}

static bool is_within(int64_t value, int64_t bound) {
    return bound == NO_BOUND || value <= bound;
}

static unsigned flags_of_link(const event_id *message) {
    return the_contract.link_flags[place_of(message->from)][place_of(message->node)];
}

static void check_faults(const faults *fired) {
    int crashes = 0;
    FOR_EACH(fault, *fired) {
        unsigned flags =
            *name_text(fault->event.node) == 'w' ? 0 : the_contract.node_flags[place_of(fault->event.node)];
        bool is_outage = fault->kind == FAULT_CRASH || fault->kind == FAULT_PAUSE || fault->kind == FAULT_CUT;
        REQUIRE(
            is_within(fault->length_us, is_outage ? the_contract.max_outage_us : the_contract.max_delay_us));
        REQUIRE(fault->kind != FAULT_DROP || flags_of_link(&fault->event) & AO_LOSE);
        REQUIRE(fault->kind != FAULT_DUPLICATE || flags_of_link(&fault->event) & AO_DUPLICATE);
        REQUIRE(fault->kind != FAULT_CRASH ||
                (flags & AO_CRASH && is_within(++crashes, the_contract.max_crashes)));
        REQUIRE(fault->kind != FAULT_PAUSE || flags & AO_PAUSE);
        REQUIRE(fault->kind != FAULT_LAG || fault->event.kind == EVENT_MESSAGE || flags & AO_LATE_TIMERS);
    }
}

typedef struct message {
    event_id id;
    int64_t due_us;
    int begun, finished; /* handlers; one that a crash fell in has only begun */
} message;

typedef struct traffic {
    message messages[MOST_MESSAGES];
    int count, last_handled[MOST_NODES][MOST_NODES];
} traffic;

static message *message_of(traffic *traffic, event_id id) {
    id.copy = 1;
    int at = 0;
    while (at < traffic->count && !event_equals(&traffic->messages[at].id, &id)) at++;
    REQUIRE(at < traffic->count);
    return &traffic->messages[at];
}

static bool is_crashed_in(const faults *fired, const event_id *event, bool *has_run) {
    FOR_EACH(fault, *fired)
        if (fault->kind == FAULT_CRASH && event_equals(&fault->event, event)) {
            *has_run = fault->effects;
            return true;
        }
    return false;
}

static void check_delivery(traffic *traffic, const record *record, const faults *fired) {
    message *message = message_of(traffic, record->event);
    int from = place_of(record->event.from), to = place_of(record->event.node),
        number = (int)(message - traffic->messages);
    bool has_run = true;
    message->finished += !is_crashed_in(fired, &record->event, &has_run);
    message->begun += has_run;
    REQUIRE(record->at_us >= message->due_us &&
            is_within(record->at_us - message->due_us, the_contract.max_delay_us));
    REQUIRE(record->at_us == message->due_us || is_within(record->at_us, the_contract.horizon_us));
    REQUIRE(message->begun <= 1 || flags_of_link(&record->event) & AO_DUPLICATE);
    REQUIRE(!the_contract.ordered[from][to] || number >= traffic->last_handled[from][to]);
    traffic->last_handled[from][to] = number;
}

static void check_trace(const trace *trace, const faults *fired) {
    static traffic traffic;
    memset(&traffic, 0, sizeof traffic);
    FOR_EACH(record, trace->records) {
        const event_id *event = &record->event;
        REQUIRE(record->kind != RECORD_STALE && traffic.count < MOST_MESSAGES);
        if (record->kind == RECORD_FAULT || record->kind == RECORD_RECOVER)
            REQUIRE(is_within(record->at_us, the_contract.horizon_us));
        if (record->kind == RECORD_SEND)
            traffic.messages[traffic.count++] =
                (message){.id = *event,
                          .due_us = record->at_us +
                                    the_contract.latency_us[place_of(event->from)][place_of(event->node)]};
        if (record->kind == RECORD_LOST) REQUIRE(flags_of_link(event) & AO_LOSE);
        if (record->kind == RECORD_HANDLE && event->kind == EVENT_MESSAGE)
            check_delivery(&traffic, record, fired);
    }
    int lost = 0;
    for (int at = 0; at < traffic.count; at++) lost += !traffic.messages[at].finished;
    REQUIRE(is_within(lost, the_contract.max_drops));
}

static void setup(ao_world *world) {
    draw_world(world, seed);
}

/* What fired is read back from its text, as a user's file would be, and must go the same way. */
static void check_replay(bench *bench) {
    trace searched = bench->trace;
    bench->trace = (trace){0};
    faults fired = {0};
    problem problem;
    char *lines = strdup(text_string(&bench->fired));
    assert_true(order_parse_faults(&fired, lines, &problem));
    bench_run_faults(bench, &fired, TRACE_FULL);
    size_t here, there;
    REQUIRE(!traces_part(&searched, &bench->trace, true, &here, &there));
    check_faults(&fired);
    check_trace(&bench->trace, &fired);
    trace_free(&searched);
    vector_free(fired);
    free(lines);
}

TEST(no_fired_schedule_leaves_a_drawn_contract) {
    uint64_t random = 1, fired[MAX_FAULT_KINDS] = {0}, of_version_2 = 0;
    for (seed = 1; seed <= WORLDS; seed++) {
        bench *bench = bench_open(setup, "");
        checked = bench;
        for (int round = 0; round < INPUTS; round++) {
            input input = {0};
            input_add_faults(&input, STRATEGY_PORTFOLIO, &random);
            bench_run_input(bench, &input, TRACE_FULL);
            REQUIRE(bench->verdict.status == VERDICT_PASS);
            FOR_EACH(fault, bench->trial.world->faults->fired)
                fired[fault->kind]++, of_version_2 += fault_version(fault) == 2;
            check_replay(bench);
        }
    }
    for (int kind = 0; kind <= FAULT_CUT; kind++) assert_true(kind == FAULT_MAYBE || fired[kind] > 300);
    assert_true(of_version_2 > 300);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_fired_schedule_leaves_a_drawn_contract)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
