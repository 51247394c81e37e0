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

static bool is_in_window(const fault *move) {
    uint32_t occurrence = 0;
    for (const drawn_command *one = the_contract.commands;
         one < the_contract.commands + the_contract.command_count; one++)
        if (one->node == place_of(move->event.node) && one->type == name_text(move->event.type)[1] - '0' &&
            ++occurrence == move->event.occurrence)
            return one->window.earliest_us <= move->length_us && move->length_us <= one->window.latest_us;
    return false;
}

static int64_t bound_of(fault_kind kind) {
    if (kind == FAULT_CRASH || kind == FAULT_PAUSE || kind == FAULT_CUT) return the_contract.max_outage_us;
    if (kind == FAULT_CLOCK) return the_contract.max_skew_us;
    return kind == FAULT_DRIFT ? the_contract.max_drift_percent * 10000 : the_contract.max_delay_us;
}

static void check_faults(const faults *fired) {
    int crashes = 0;
    FOR_EACH(fault, *fired) {
        unsigned flags =
            *name_text(fault->event.node) == 'w' ? 0 : the_contract.node_flags[place_of(fault->event.node)];
        REQUIRE(fault->kind == FAULT_MOVE ? is_in_window(fault)
                                          : is_within(fault->length_us, bound_of(fault->kind)));
        REQUIRE(fault->kind != FAULT_REDELIVER || flags_of_link(&fault->event) & AO_REDELIVER);
        REQUIRE((fault->kind != FAULT_CLOCK && fault->kind != FAULT_DRIFT) || flags & AO_CLOCK);
        REQUIRE(fault->kind != FAULT_DROP || flags_of_link(&fault->event) & AO_LOSE);
        REQUIRE(fault->kind != FAULT_DUPLICATE || flags_of_link(&fault->event) & AO_DUPLICATE);
        REQUIRE(fault->kind != FAULT_CRASH ||
                (flags & AO_CRASH && is_within(++crashes, the_contract.max_crashes)));
        REQUIRE(fault->kind != FAULT_PAUSE || flags & AO_PAUSE);
        REQUIRE(fault->kind != FAULT_LAG || fault->event.kind == EVENT_MESSAGE || flags & AO_LATE_TIMERS);
    }
}

/* A bit for each message whose sending came before, along any chain of messages. */
typedef struct past {
    uint64_t words[MOST_MESSAGES / 64 + 1];
} past;

typedef struct message {
    event_id id;
    int64_t due_us;
    int begun, finished; /* handlers; one that a crash fell in has only begun */
    bool was_discarded, was_overtaken;
    past past;
} message;

typedef struct traffic {
    message messages[MOST_MESSAGES];
    int count, last_handled[MOST_NODES][MOST_NODES];
    past pasts[MOST_NODES];
    int64_t back_at_us[MOST_NODES]; /* from its last restart */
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

static bool is_causal(const message *message) {
    return the_contract.causal[place_of(message->id.from)][place_of(message->id.node)];
}

static bool must_precede(const traffic *traffic, int earlier, const message *later) {
    const message *first = &traffic->messages[earlier];
    return later->past.words[earlier / 64] >> earlier % 64 & 1 && is_causal(first) && is_causal(later) &&
           first->id.node == later->id.node;
}

static void note_send(traffic *traffic, const record *record) {
    int from = place_of(record->event.from), number = traffic->count++;
    message *sent = &traffic->messages[number];
    *sent = (message){.id = record->event,
                      .due_us = record->at_us + the_contract.latency_us[from][place_of(record->event.node)],
                      .past = traffic->pasts[from]};
    traffic->pasts[from].words[number / 64] |= UINT64_C(1) << number % 64;
    for (int at = 0; at < number; at++)
        if (must_precede(traffic, at, sent)) sent->due_us = MAX(sent->due_us, traffic->messages[at].due_us);
}

static void check_causal_order(traffic *traffic, const record *record, const message *message) {
    bool is_repeat = record->event.copy > 1 && flags_of_link(&record->event) & (AO_DUPLICATE | AO_REDELIVER);
    REQUIRE(is_repeat || !message->was_overtaken);
    for (int at = 0; at < traffic->count; at++)
        traffic->messages[at].was_overtaken |= must_precede(traffic, at, message);
    for (size_t at = 0; at < COUNT_OF(message->past.words); at++)
        traffic->pasts[place_of(record->event.node)].words[at] |= message->past.words[at];
}

/* A link that starts over may go back, but skips nothing that it cannot lose. */
static void check_order(traffic *traffic, const message *message, int *last_handled) {
    int number = (int)(message - traffic->messages);
    unsigned flags = flags_of_link(&message->id);
    REQUIRE(number >= *last_handled || flags & AO_REDELIVER);
    for (int at = *last_handled + 1; at < number && !(flags & AO_LOSE) && !the_contract.has_changes; at++)
        REQUIRE(traffic->messages[at].id.from != message->id.from ||
                traffic->messages[at].id.node != message->id.node);
    *last_handled = number;
}

static void check_delivery(traffic *traffic, const record *record, const faults *fired) {
    message *message = message_of(traffic, record->event);
    int from = place_of(record->event.from), to = place_of(record->event.node);
    bool has_run = true;
    message->finished += !is_crashed_in(fired, &record->event, &has_run);
    message->begun += has_run;
    bool has_waited_for_restart = record->at_us == traffic->back_at_us[to];
    REQUIRE(record->at_us >= message->due_us);
    REQUIRE(has_waited_for_restart || is_within(record->at_us - message->due_us, the_contract.max_delay_us));
    REQUIRE(has_waited_for_restart || record->at_us == message->due_us ||
            is_within(record->at_us, the_contract.horizon_us));
    REQUIRE(message->begun <= 1 || flags_of_link(&record->event) & (AO_DUPLICATE | AO_REDELIVER));
    if (the_contract.ordered[from][to]) check_order(traffic, message, &traffic->last_handled[from][to]);
    check_causal_order(traffic, record, message);
}

static void check_trace(const trace *trace, const faults *fired) {
    static traffic traffic;
    memset(&traffic, 0, sizeof traffic);
    FOR_EACH(record, trace->records) {
        const event_id *event = &record->event;
        REQUIRE(record->kind != RECORD_STALE && traffic.count < MOST_MESSAGES);
        if (record->kind == RECORD_FAULT || record->kind == RECORD_RECOVER)
            REQUIRE(is_within(record->at_us, the_contract.horizon_us));
        if (record->kind == RECORD_SEND) note_send(&traffic, record);
        if (record->kind == RECORD_START) traffic.back_at_us[place_of(record->node)] = record->at_us;
        if (record->kind == RECORD_LOST && record->detail == HINDERED_STOPPED)
            message_of(&traffic, *event)->was_discarded = true;
        else if (record->kind == RECORD_LOST)
            REQUIRE(flags_of_link(event) & AO_LOSE);
        if (record->kind == RECORD_HANDLE && event->kind == EVENT_MESSAGE)
            check_delivery(&traffic, record, fired);
    }
    int lost = 0;
    for (int at = 0; at < traffic.count; at++)
        lost += !traffic.messages[at].finished && !traffic.messages[at].was_discarded;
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
    for (seed = 1; seed < FIRST_WIDER_WORLD + 2 * WORLDS;
         seed = seed == WORLDS ? FIRST_WIDER_WORLD : seed + 1) {
        bench *bench = bench_open(setup, "");
        checked = bench;
        for (int round = 0; round < INPUTS; round++) {
            input input = {0};
            input_add_faults(&input, STRATEGY_PORTFOLIO, &random);
            bench_run_input(bench, &input, TRACE_FULL);
            if (bench->verdict.status != VERDICT_PASS)
                print_error("%s: %s\n", bench->verdict.property, bench->verdict.message);
            REQUIRE(bench->verdict.status == VERDICT_PASS);
            FOR_EACH(fault, bench->trial.world->faults->fired)
                fired[fault->kind]++, of_version_2 += fault_version(fault) == 2;
            check_replay(bench);
        }
    }
    for (int kind = 0; kind < FIRST_HOST_FAULT; kind++)
        assert_true(kind == FAULT_MAYBE || kind == FAULT_CHOOSE || fired[kind] > 300);
    assert_true(of_version_2 > 300);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_fired_schedule_leaves_a_drawn_contract)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
