/* Seeded properties of the harness itself, on a model that audits the fault contract from the inside. */
#include "bench.h"
#include "schedule/order.h"
#include "search/mutate.h"
#include "search/profile.h"

#include <string.h>

enum { NODES = 4, HOPS = 12, MOST_SENT = 2000, MAX_DROPS = 6, MAX_CRASHES = 3, INPUTS = 4000 };
#define MAX_DELAY_US AO_MS(400)
#define MAX_OUTAGE_US AO_MS(700)
#define HORIZON_US AO_SECONDS(2)

static const char *const names[NODES] = {"N0", "N1", "N2", "N3"};
/* Each type has its own kind of link. */
static const char *const types[] = {"Plain", "Lossy", "Repeating", "Ordered", "Wild"};
static const unsigned allows[] = {0, AO_LOSE, AO_DUPLICATE, 0, AO_LOSE | AO_DUPLICATE};

typedef struct letter {
    int number, from, type, hops;
    int64_t sent_us;
} letter;

/* It lives in a node that nothing can happen to. */
typedef struct audit {
    int sent, starts[NODES], last_ordered[NODES][NODES];
    int64_t last_seen_us[NODES];
    struct {
        int type, to, arrivals;
    } letters[MOST_SENT];
} audit;

static audit *the_audit(void) {
    return ao_state(ao_find("audit"));
}

static int place_of(const ao_node *node) {
    return ao_name(node)[1] - '0';
}

static void send_letter(ao_node *node, int hops) {
    audit *audit = the_audit();
    int to = (int)ao_random(node, "to", NODES - 1), type = (int)ao_random(node, "type", COUNT_OF(types));
    to += to >= place_of(node);
    if (audit->sent == MOST_SENT) return;
    /* A crash can fall between this and the send, so the audit learns of the letter only if that counted. */
    bool counts = world_counts(ao_current_world());
    ao_send(node, names[to], types[type], &(letter){audit->sent, place_of(node), type, hops, ao_now()},
            sizeof(letter));
    if (counts) audit->letters[audit->sent].type = type, audit->letters[audit->sent++].to = to;
}

static void start(ao_node *node) {
    the_audit()->starts[place_of(node)]++;
    ao_assert(place_of(node) >= 2 || !ao_now(), "only some crash", "%s restarted", ao_name(node));
    ao_assert(ao_now() <= HORIZON_US, "healed", "a restart after the horizon");
    ao_timer_set(node, "Tick", .after_us = AO_MS(30), .payload = &(int64_t){ao_now() + AO_MS(30)},
                 .size = sizeof(int64_t));
    send_letter(node, HOPS);
}

static void tick(ao_node *node, const ao_message *message) {
    int64_t late_us = ao_now() - AO_PAYLOAD(message, int64_t);
    ao_assert(late_us >= 0 && late_us <= (place_of(node) ? MAX_DELAY_US : 0), "timer", "%d us late",
              (int)late_us);
    if (!ao_maybe(node, "skip")) send_letter(node, 1);
}

static void receive(ao_node *node, const ao_message *message) {
    audit *audit = the_audit();
    letter letter = AO_PAYLOAD(message, struct letter);
    int64_t due_us = letter.sent_us + AO_MS(1);
    int arrivals = ++audit->letters[letter.number].arrivals,
        *last = &audit->last_ordered[letter.from][place_of(node)];
    ao_assert(ao_now() >= due_us && ao_now() <= due_us + MAX_DELAY_US, "delay", "%d us late",
              (int)(ao_now() - due_us));
    ao_assert(ao_now() <= MAX(HORIZON_US, due_us), "healed", "a late arrival after the horizon");
    ao_assert(arrivals == 1 || allows[letter.type] & AO_DUPLICATE, "repeats", "%s came twice", message->type);
    if (letter.type >= 3)
        ao_assert(letter.number >= *last, "order", "%d came after %d", letter.number, *last);
    if (letter.type >= 3) *last = letter.number;
    *(int *)ao_state(node) += letter.number;
    ao_store_put(node, "sum", ao_state(node), sizeof(int));
    ao_commit(node);
    if (letter.hops && arrivals == 1) send_letter(node, letter.hops - 1);
}

/* A crash before a handler consumes its message, which only N2 and N3 can suffer. */
static void audit_end(ao_world *world) {
    (void)world;
    const audit *audit = the_audit();
    int lost = 0, consumed = 0, crashes = audit->starts[2] - 1;
    for (int at = 0; at < audit->sent; at++) {
        if (audit->letters[at].arrivals) continue;
        bool may_be_lost = allows[audit->letters[at].type] & AO_LOSE;
        ao_assert(may_be_lost || (audit->letters[at].to >= 2 && audit->letters[at].type != 2), "lossless",
                  "letter %d never came", at);
        *(may_be_lost ? &lost : &consumed) += 1;
    }
    ao_assert(crashes <= MAX_CRASHES && consumed <= MAX_CRASHES && lost + consumed <= MAX_DROPS + MAX_CRASHES,
              "budgets", "%d lost, %d crashes", lost, crashes);
}

static void fields(ao_node *node, ao_fields *out) {
    ao_field_int(out, "sum", *(int *)ao_state(node));
}

static void name_outcome(ao_world *world) {
    audit_end(world);
    ao_outcome(world->faults->fired.count ? "faulty" : "clean");
}

static void audited(ao_world *world) {
    static const unsigned node_allows[NODES] = {0, AO_PAUSE | AO_LATE_TIMERS, AO_EVERYTHING,
                                                AO_CRASH | AO_PAUSE};
    ao_add_node(world, "audit", .state_size = sizeof(audit));
    for (int place = 0; place < NODES; place++) {
        ao_node *node =
            ao_add_node(world, names[place], .start = start, .state_size = sizeof(int), .fields = fields,
                        .allow = node_allows[place], .process = place >= 2 ? "shared" : NULL);
        ao_on(node, "Tick", tick);
        ao_on(node, "*", receive);
    }
    for (int type = 0; type < (int)COUNT_OF(types); type++)
        ao_link(world, .type = types[type], .allow = allows[type], .ordered = type >= 3);
    ao_contract(world, .horizon_us = HORIZON_US, .max_drops = MAX_DROPS, .max_crashes = MAX_CRASHES,
                .max_delay_us = MAX_DELAY_US, .max_outage_us = MAX_OUTAGE_US);
    ao_check(world, .at_end = name_outcome);
}

/* Raw bytes, fresh inputs and long chains of mutations, in turn. */
static void draw_input(input *input, uint64_t *random, int round) {
    static uint8_t mutated[MAX_INPUT_SIZE];
    static size_t mutated_size;
    uint8_t raw[MAX_INPUT_SIZE + 50];
    size_t size = random_below(random, round % 2 ? sizeof raw : 100);
    for (size_t at = 0; at < size; at++) raw[at] = (uint8_t)random_next(random);
    input_decode(input, raw, size);
    if (round % 3 == 1) {
        input->count = 0;
        input_add_faults(input, STRATEGY_PORTFOLIO, random);
    } else if (round % 3 == 2) {
        mutated_size = anyorder_mutate(mutated, mutated_size, sizeof mutated, random_next(random));
        input_decode(input, mutated, mutated_size);
    }
}

TEST(any_bytes_are_a_plan_and_no_fault_leaves_the_contract) {
    bench *bench = bench_open(audited, "");
    uint64_t random = 1, fired[MAX_FAULT_KINDS] = {0};
    for (int round = 0; round < 3 * INPUTS; round++) {
        input input;
        draw_input(&input, &random, round);
        bench_run_input(bench, &input, TRACE_OFF);
        if (bench->verdict.status != VERDICT_PASS)
            fail_msg("%s: %s\n%s", bench->verdict.property, bench->verdict.message,
                     text_string(&bench->fired));
        FOR_EACH(fault, bench->trial.world->faults->fired) {
            fired[fault->kind]++;
            if (fault_kind_is_outage(fault->kind)) assert_true(fault->length_us <= MAX_OUTAGE_US);
        }
    }
    for (int kind = 0; kind <= FAULT_CUT; kind++) assert_true(fired[kind] > 500);
}

TEST(the_empty_input_is_the_reference_run) {
    bench *bench = bench_open(audited, "");
    bench_run_input(bench, &(input){0}, TRACE_OFF);
    assert_int_equal(bench->fired.size, 0);
    assert_int_equal(bench->verdict.digest, bench->trial.reference.digest);
}

TEST(the_text_of_what_fired_replays_to_the_same_trace_with_nothing_stale) {
    bench *bench = bench_open(audited, "");
    uint64_t random = 2;
    for (int round = 0; round < INPUTS; round++) {
        input input;
        draw_input(&input, &random, round);
        bench_run_input(bench, &input, TRACE_FULL);
        trace planned = bench->trace;
        bench->trace = (trace){0};
        text lines = {0};
        faults fired = {0};
        problem problem;
        text_add(&lines, text_string(&bench->fired));
        assert_true(order_parse_faults(&fired, lines.bytes, &problem));
        bench_run_faults(bench, &fired, TRACE_FULL);
        size_t here, there;
        if (traces_part(&planned, &bench->trace, true, &here, &there) ||
            planned.records.count != bench->trace.records.count)
            fail_msg("round %d parts at record %zu: %s\n%s", round, here, bench->verdict.message,
                     text_string(&bench->fired));
        trace_free(&planned);
        vector_free(fired);
        text_free(&lines);
    }
}

TEST(a_run_is_the_same_with_the_trace_on_and_off) {
    bench *bench = bench_open(audited, "");
    uint64_t random = 3;
    for (int round = 0; round < INPUTS; round++) {
        input input;
        draw_input(&input, &random, round);
        bench->is_unaudited = true;
        bench_run_input(bench, &input, TRACE_OFF);
        bench->is_unaudited = false;
        assert_int_equal(bench->trace.records.count, 0);
        uint64_t digest = bench->verdict.digest, fired = hash_text(text_string(&bench->fired), 0),
                 steps = bench->trial.world->run.steps;
        bench_run_input(bench, &input, TRACE_FULL);
        assert_int_equal(bench->verdict.digest, digest);
        assert_int_equal(hash_text(text_string(&bench->fired), 0), fired);
        assert_int_equal(bench->trial.world->run.steps, steps);
    }
}

static void race(ao_node *node) {
    ao_send(node, "goal", ao_name(node), NULL, 0);
}

static void finish_line(ao_node *node, const ao_message *message) {
    (void)node;
    note("%s", message->type);
}

static void racing(ao_world *world) {
    ao_on(ao_add_node(world, "goal"), "*", finish_line);
    for (char name[] = "a"; *name <= 'e'; ++*name) ao_add_node(world, name, .start = race);
}

static size_t count_orders(bool mutating) {
    bench *bench = bench_open(racing, "");
    table orders = {0};
    uint8_t bytes[MAX_INPUT_SIZE] = {DIRECTIVE_PERMUTE, 3};
    size_t size = DIRECTIVE_SIZE;
    for (unsigned round = 0; round < (mutating ? 400000 : 120) && orders.count < 120; round++) {
        input input;
        bytes[8] = (uint8_t)round;
        if (mutating) size = anyorder_mutate(bytes, size, sizeof bytes, round);
        input_decode(&input, bytes, size);
        bench_run_input(bench, &input, TRACE_OFF);
        assert_int_equal(strlen(notes()), 9);
        *table_place(&orders, hash_text(notes(), 0)) = bench;
    }
    size_t count = orders.count;
    table_free(&orders);
    return count;
}

TEST(every_order_of_five_racing_messages_is_reachable_from_bytes) {
    assert_int_equal(count_orders(false), 120);
    assert_int_equal(count_orders(true), 120);
}

TEST(the_mutator_keeps_to_its_room_and_depends_on_its_seed_alone) {
    for (size_t room = 0; room < 200; room++) {
        uint8_t *first = memory_zeroed(room), *second = memory_zeroed(room);
        size_t size = anyorder_mutate(first, room / 2, room, room);
        assert_true(size <= room && size % DIRECTIVE_SIZE == 0 && (size || room < DIRECTIVE_SIZE));
        assert_int_equal(anyorder_mutate(second, room / 2, room, room), size);
        assert_memory_equal(first, second, size);
        free(first);
        free(second);
    }
}

static void flood(ao_node *node) {
    for (int count = 0; count < 20000; count++) ao_send(node, "B", "X", NULL, 0);
}

static void ignore(ao_node *node, const ao_message *message) {
    (void)node, (void)message;
}

static void flooded(ao_world *world) {
    ao_add_node(world, "A", .start = flood);
    ao_on(ao_add_node(world, "B"), "X", ignore);
    ao_contract(world, .allow = AO_LOSE | AO_DUPLICATE);
}

TEST(the_uniform_profile_has_its_stated_rates) {
    bench *bench = bench_open(flooded, "");
    bench_run_input(bench, &(input){1, {{.kind = DIRECTIVE_NOISE, .detail = PROFILE_UNIFORM}}}, TRACE_OFF);
    progress counted = {0};
    progress_add_run(&counted, bench->trial.world);
    uint32_t percent = bench->trial.world->faults->points[POINT_ARRIVAL].count / 100;
    assert_in_range(counted.faults_fired[FAULT_LAG], 11 * percent, 13 * percent);
    assert_in_range(counted.faults_fired[FAULT_DROP], 9 * percent / 2, 11 * percent / 2);
    assert_in_range(counted.faults_fired[FAULT_DUPLICATE], 3 * percent / 2, 5 * percent / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_bytes_are_a_plan_and_no_fault_leaves_the_contract),
        cmocka_unit_test(the_empty_input_is_the_reference_run),
        cmocka_unit_test(the_text_of_what_fired_replays_to_the_same_trace_with_nothing_stale),
        cmocka_unit_test(a_run_is_the_same_with_the_trace_on_and_off),
        cmocka_unit_test(every_order_of_five_racing_messages_is_reachable_from_bytes),
        cmocka_unit_test(the_mutator_keeps_to_its_room_and_depends_on_its_seed_alone),
        cmocka_unit_test(the_uniform_profile_has_its_stated_rates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
