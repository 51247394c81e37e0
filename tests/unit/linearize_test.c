/* The search for an order against brute force, on small drawn histories of each specification. */
#include "anyorder/history.h"
#include "bench.h"

#include <string.h>

enum { MOST = 7, HISTORIES = 4000, NIL = -1, UNKNOWN = 1000 };

typedef enum verb {
    READ,
    WRITE,
    CAS,
    ADD,
    CONTAINS,
    INSERT,
    REMOVE,
    MEMBERS,
    ENQUEUE,
    DEQUEUE,
    ACQUIRE,
    RELEASE
} verb;

static const char *const verb_names[] = {"read",   "write", "cas",     "add",     "contains", "add",
                                         "remove", "read",  "enqueue", "dequeue", "acquire",  "release"};

static const struct kind {
    const char *specification;
    int first, count;
    verb verbs[4];
} kinds[] = {{"register", NIL, 3, {READ, WRITE, CAS}},
             {"counter", 0, 2, {READ, ADD}},
             {"set", 0, 4, {CONTAINS, INSERT, REMOVE, MEMBERS}},
             {"queue", 0, 2, {ENQUEUE, DEQUEUE}},
             {"lock", 0, 2, {ACQUIRE, RELEASE}},
             {NULL, NIL, 3, {READ, WRITE, CAS}}},
  *kind;

static struct call {
    verb verb;
    int a, b, result, begin, end;
    bool is_refused;
    uint64_t id;
} calls[MOST];
static int count;

/* A set is bits, and a queue is digits in base 4 from the lowest on. */
static int apply(int *state, const struct call *call) {
    int before = *state, place = 1;
    switch (call->verb) {
    case WRITE: *state = call->a; return NIL;
    case CAS: *state = before == call->a ? call->b : before; return before == call->a;
    case ADD: return *state += call->a;
    case CONTAINS: return before >> call->a & 1;
    case INSERT: return (*state |= 1 << call->a) != before;
    case REMOVE: return (*state &= ~(1 << call->a)) != before;
    case ENQUEUE:
        while (place <= before) place *= 4;
        *state += place * call->a;
        return NIL;
    case DEQUEUE: *state /= 4; return before ? before % 4 : NIL;
    case ACQUIRE: *state = before ? before : call->a; return !before;
    case RELEASE: *state = before == call->a ? 0 : before; return before == call->a;
    default: return before;
    }
}

static bool has_order(unsigned done, int state) {
    int first_end = UNKNOWN;
    for (int at = 0; at < count; at++)
        if (!(done >> at & 1) && !calls[at].is_refused) first_end = MIN(first_end, calls[at].end);
    for (int at = 0; at < count && first_end != UNKNOWN; at++) {
        int after = state;
        if (done >> at & 1 || calls[at].is_refused || calls[at].begin > first_end) continue;
        if ((apply(&after, &calls[at]) == calls[at].result || calls[at].end == UNKNOWN) &&
            has_order(done | 1U << at, after))
            return true;
    }
    return first_end == UNKNOWN;
}

static int below(uint64_t *random, int bound) {
    return (int)random_below(random, (uint64_t)bound);
}

/* Each result is true of the order of the beginnings, which the times and a few slips then put in doubt. */
static void draw_history(uint64_t *random) {
    int state = kind->first;
    count = 2 + below(random, MOST - 1);
    for (int at = 0; at < count; at++) {
        struct call *call = &calls[at];
        *call = (struct call){.verb = kind->verbs[below(random, kind->count)]};
        call->a = 1 + below(random, 3);
        call->b = 1 + below(random, 3);
        call->begin = (at + below(random, 3)) * 2 * MOST + at;
        call->end = below(random, 5) ? call->begin + MOST + below(random, 3) * 2 * MOST : UNKNOWN;
        call->is_refused = call->end != UNKNOWN && !below(random, 12);
        int scratch = below(random, 4);
        call->result = apply(below(random, 6) ? &state : &scratch, call);
    }
}

static ao_value as_value(int number) {
    return number == NIL ? AO_NIL : AO_NUMBER(number);
}

static void end_call(ao_node *node, const struct call *call) {
    ao_value members[4], result = as_value(call->result);
    if (call->verb == CAS || (call->verb >= CONTAINS && call->verb <= REMOVE) || call->verb >= ACQUIRE)
        result = AO_BOOLEAN(call->result);
    if (call->verb == MEMBERS) result = (ao_value){.members = members};
    for (int bit = 3; call->verb == MEMBERS && bit >= 0; bit--)
        if (call->result >> bit & 1) members[result.count++] = AO_NUMBER(bit);
    if (call->is_refused)
        ao_history_refuse(node, call->id);
    else
        ao_history_end(node, call->id, result);
}

static void record_history(ao_node *node) {
    for (int time = 0; time < UNKNOWN; time++)
        for (struct call *call = calls; call < calls + count; call++) {
            bool takes_none = call->verb == READ || call->verb == MEMBERS || call->verb == DEQUEUE;
            if (call->end == time) end_call(node, call);
            if (call->begin == time)
                call->id = ao_history_begin(node, "drawn", verb_names[call->verb],
                                            .arguments = {as_value(takes_none ? NIL : call->a),
                                                          as_value(call->verb == CAS ? call->b : NIL)});
        }
}

static ao_value own_register(ao_value *state, const ao_operation *operation) {
    const ao_value *arguments = operation->arguments;
    if (!strcmp(operation->name, "read")) return *state;
    bool swaps = state->kind && state->number == arguments[0].number;
    if (!strcmp(operation->name, "write")) return *state = arguments[0], AO_NIL;
    if (swaps) *state = arguments[1];
    return AO_BOOLEAN(swaps);
}

static void setup(ao_world *world) {
    ao_add_node(world, "client", .start = record_history);
    ao_history(world, "drawn", .specification = kind->specification,
               .step = kind->specification ? NULL : own_register);
}

static void check_shown(const bench *bench) {
    size_t shown = 0;
    FOR_EACH(record, bench->trace.records) shown += record->kind == RECORD_UNORDERED;
    assert_in_range(shown, 1, count);
    assert_int_equal(bench->verdict.kind, FAILURE_NOT_LINEARIZABLE);
}

TEST(the_verdict_is_that_of_brute_force) {
    uint64_t random = 1;
    for (kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        int sound = 0, needs_unknown = 0;
        for (int round = 0; round < HISTORIES; round++) {
            draw_history(&random);
            bool expected = has_order(0, kind->first);
            const bench *bench = bench_run(setup, "");
            if (bench->verdict.status != (expected ? VERDICT_PASS : VERDICT_FAIL))
                fail_msg("kind %d, history %d: %s", (int)(kind - kinds), round, bench->verdict.message);
            if (!expected) check_shown(bench);
            for (int at = 0; at < count; at++) calls[at].is_refused |= calls[at].end == UNKNOWN;
            sound += expected;
            needs_unknown += expected && !has_order(0, kind->first);
        }
        assert_in_range(sound, HISTORIES / 5, HISTORIES * 9 / 10);
        assert_true(needs_unknown > HISTORIES / 50);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_verdict_is_that_of_brute_force)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
