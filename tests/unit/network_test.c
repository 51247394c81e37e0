/* The clock, links, and the faults on messages. */
#include "bench.h"
#include "sim/record_text.h"

static void send_three(ao_node *node) {
    ao_send(node, "B", "X", NULL, 0);
    ao_send(node, "B", "Y", NULL, 0);
    ao_send(node, "B", "Z", NULL, 0);
}

static void two_nodes(ao_world *world) {
    ao_add_node(world, "A", .start = send_three, .allow = AO_CRASH);
    ao_on(ao_add_node(world, "B", .allow = AO_CRASH | AO_PAUSE), "*", note_event);
    ao_contract(world, .horizon_us = AO_SECONDS(1));
}

static void lossy(ao_world *world) {
    two_nodes(world);
    ao_link(world, .allow = AO_LOSE | AO_DUPLICATE);
}

static void ordered(ao_world *world) {
    two_nodes(world);
    ao_link(world, .allow = AO_DUPLICATE, .ordered = true);
}

static void bounded(ao_world *world) {
    two_nodes(world);
    ao_link(world, .type = "Z", .allow = AO_LOSE, .latency_us = AO_MS(5));
    ao_contract(world, .max_delay_us = AO_MS(100), .max_drops = 1);
}

static const char *arrivals(void (*setup)(ao_world *world), const char *faults) {
    bench *bench = bench_run(setup, faults);
    return bench->verdict.status == VERDICT_PASS ? notes() : bench->verdict.message;
}

TEST(messages_arrive_in_the_order_of_sending_after_the_latency) {
    assert_string_equal(arrivals(two_nodes, ""), "X@1ms Y@1ms Z@1ms");
    assert_string_equal(arrivals(bounded, ""), "X@1ms Y@1ms Z@5ms");
}

TEST(each_fault_does_what_its_line_says) {
    assert_string_equal(arrivals(lossy, "drop A->B Y #1"), "X@1ms Z@1ms");
    assert_string_equal(arrivals(lossy, "lag A->B X #1 by 5ms"), "Y@1ms Z@1ms X@6ms");
    assert_string_equal(arrivals(lossy, "hold A->B X #1 until A->B Y #1"), "Y@1ms X@1ms Z@1ms");
    assert_string_equal(arrivals(lossy, "duplicate A->B X #1 after 2ms\nduplicate A->B X #1.2 after 1ms"),
                        "X@1ms Y@1ms Z@1ms X@3ms X@4ms");
}

TEST(a_hold_ends_when_its_target_is_lost_or_at_the_budget_or_at_the_heal) {
    assert_string_equal(arrivals(lossy, "hold A->B X #1 until A->B Z #1\ndrop A->B Z #1"), "Y@1ms X@1ms");
    assert_string_equal(arrivals(bounded, "hold A->B X #1"), "Y@1ms Z@5ms X@101ms");
    assert_string_equal(arrivals(lossy, "hold A->B X #1"), "Y@1ms Z@1ms X@1s");
    assert_string_equal(arrivals(lossy, "lag A->B X #1 by 1h"), "Y@1ms Z@1ms X@1s");
}

TEST(an_ordered_link_stays_ordered) {
    assert_string_equal(arrivals(ordered, "lag A->B Y #1 by 5ms"), "X@1ms Y@6ms Z@6ms");
    assert_string_equal(arrivals(ordered, "hold A->B X #1 until A->B Y #1"), "X@1s Y@1s Z@1s");
    assert_string_equal(arrivals(ordered, "duplicate A->B X #1 after 5ms"), "X@1ms X@6ms Y@6ms Z@6ms");
}

TEST(an_outage_loses_what_may_be_lost_and_delays_the_rest) {
    assert_string_equal(arrivals(lossy, "crash B at 0ms for 9ms"), "");
    assert_string_equal(arrivals(two_nodes, "crash B at 0ms for 9ms"), "X@9ms Y@9ms Z@9ms");
    assert_string_equal(arrivals(lossy, "pause B at 0ms for 9ms"), "X@9ms Y@9ms Z@9ms");
    assert_string_equal(arrivals(bounded, "cut B from A at 0ms for 9ms"), "X@9ms Y@9ms");
    assert_string_equal(arrivals(lossy, "cut A->B at 0ms for 9ms"), "");
    assert_string_equal(arrivals(lossy, "cut B->A at 0ms for 9ms"), "X@1ms Y@1ms Z@1ms");
}

TEST(an_outage_ends_early_rather_than_break_the_delay_budget) {
    assert_string_equal(arrivals(bounded, "pause B at 0ms for 900ms"), "X@101ms Y@101ms Z@101ms");
}

TEST(a_sent_message_survives_its_sender) {
    assert_string_equal(arrivals(two_nodes, "crash A in start #1 after 2 effects for 10ms"),
                        "X@1ms Y@1ms X@11ms Y@11ms Z@11ms");
}

TEST(a_cut_short_message_is_consumed_unless_its_link_redelivers) {
    assert_string_equal(arrivals(two_nodes, "crash B in A->B X #1 after 0 effects for 4ms"), "Y@5ms Z@5ms");
    assert_string_equal(arrivals(ordered, "crash B in A->B X #1 after 0 effects for 4ms"),
                        "X@5ms Y@5ms Z@5ms");
}

TEST(a_schedule_outside_the_contract_is_refused) {
    assert_contains(arrivals(two_nodes, "drop A->B X #1"), "it would need AO_LOSE on the link");
    assert_contains(arrivals(two_nodes, "duplicate A->B X #1 after 1ms"), "AO_DUPLICATE");
    assert_contains(arrivals(two_nodes, "pause A at 1ms for 1ms"), "AO_PAUSE");
    assert_contains(arrivals(bounded, "lag A->B X #1 by 101ms"), "max_delay_us");
    assert_contains(arrivals(bounded, "drop A->B Z #1\ndrop A->B Z #2"), "max_drops");
    assert_contains(arrivals(lossy, "drop A->B Z #1\nlag A->B Z #1 by 1ms"), "already aims at this event");
    assert_int_equal(bench_run(two_nodes, "\ncrash b at 1ms for 1ms")->verdict.line, 4);
}

TEST(a_line_that_does_not_fire_is_stale) {
    const char *const cases[][2] = {{"drop A->B X #2", "A->B X #2 never came: the run had 1 of these"},
                                    {"hold A->B Y #1 until A->B X #1", "had already come"},
                                    {"hold A->B Y #1 until A->B W #1", "A->B W #1 never came"},
                                    {"crash B in A->B X #1 after 1 effect for 1s", "fewer effects"},
                                    {"drop B->A X #1", "A has no handler for \"X\""},
                                    {"crash B at 2s for 1s", "faults have ended"}};
    for (size_t at = 0; at < COUNT_OF(cases); at++) {
        const trace *trace = &bench_run(lossy, cases[at][0])->trace;
        const record *last = &trace->records.items[trace->records.count - 1];
        assert_int_equal(last->kind, RECORD_STALE);
        text words = {0};
        record_print(&words, last);
        assert_contains(words.bytes, cases[at][1]);
        text_free(&words);
    }
}

static void send_large(ao_node *node) {
    static char bytes[100000];
    for (size_t size = 1; size < sizeof bytes; size *= 3) {
        bytes[size - 1] = (char)size;
        ao_send(node, "A", "Large", bytes, size);
        bytes[size - 1] = 0;
    }
}

static void check_large(ao_node *node, const ao_message *message) {
    (void)node;
    note("%d", ((const char *)message->payload)[message->size - 1] == (char)message->size &&
                   (uintptr_t)message->payload % 16 == 0);
}

static void self_sending(ao_world *world) {
    ao_on(ao_add_node(world, "A", .start = send_large), "Large", check_large);
    ao_contract(world, .allow = AO_EVERYTHING);
}

TEST(payloads_of_any_length_are_copied_and_a_node_loses_nothing_to_itself) {
    assert_string_equal(arrivals(self_sending, ""), "1 1 1 1 1 1 1 1 1 1 1");
    assert_contains(arrivals(self_sending, "drop A->A Large #1"), "AO_LOSE");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(messages_arrive_in_the_order_of_sending_after_the_latency),
        cmocka_unit_test(each_fault_does_what_its_line_says),
        cmocka_unit_test(a_hold_ends_when_its_target_is_lost_or_at_the_budget_or_at_the_heal),
        cmocka_unit_test(an_ordered_link_stays_ordered),
        cmocka_unit_test(an_outage_loses_what_may_be_lost_and_delays_the_rest),
        cmocka_unit_test(an_outage_ends_early_rather_than_break_the_delay_budget),
        cmocka_unit_test(a_sent_message_survives_its_sender),
        cmocka_unit_test(a_cut_short_message_is_consumed_unless_its_link_redelivers),
        cmocka_unit_test(a_schedule_outside_the_contract_is_refused),
        cmocka_unit_test(a_line_that_does_not_fire_is_stale),
        cmocka_unit_test(payloads_of_any_length_are_copied_and_a_node_loses_nothing_to_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
