/* Links that redeliver, and causal ones. */
#include "bench.h"

static void pass_on(ao_node *node, const ao_message *command) {
    ao_send(node, "B", command->type, command->type, 1);
}

static void note_payload(ao_node *node, const ao_message *message) {
    assert_int_equal(AO_PAYLOAD(message, char), *message->type);
    note_event(node, message);
}

static void stream(ao_world *world) {
    ao_on(ao_add_node(world, "A"), "*", pass_on);
    ao_on(ao_add_node(world, "B", .allow = AO_CRASH), "*", note_payload);
    ao_link(world, .ordered = !ao_option_text("case"), .allow = AO_REDELIVER);
    ao_link(world, .type = "Q", .ordered = true, .allow = AO_NOTHING);
    ao_contract(world, .horizon_us = AO_SECONDS(1));
    ao_command(world, "A", "X", AO_MS(9), "{}");
    ao_command(world, "A", "Y", AO_MS(19), "{}");
    ao_command(world, "A", "Q", AO_MS(24), "{}");
    ao_command(world, "A", "Z", AO_MS(29), "{}");
}

TEST(a_link_starts_over_and_repeats_only_what_may_be) {
    assert_string_equal(notes_of_run(stream, "redeliver A->B from Y #1"),
                        "X@10ms Y@20ms Q@25ms Z@30ms Y@1s Z@1s");
    assert_string_equal(notes_of_run(stream, "redeliver A->B from X #1 after 12ms"),
                        "X@10ms Y@20ms X@22ms Y@22ms Q@25ms Z@30ms");
    assert_contains(notes_of_run(stream, "redeliver A->B from Q #1"),
                    "it would need AO_REDELIVER on the link");
}

TEST(copies_go_before_what_is_under_way_and_can_be_struck_themselves) {
    assert_string_equal(
        notes_of_run(stream,
                     "redeliver A->B from X #1 after 12ms\nlag A->B Y #1 by 3ms\nlag A->B X #1.2 by 4ms"),
        "X@10ms X@26ms Y@26ms Q@26ms Z@30ms");
}

TEST(a_link_that_has_started_over_never_skips_ahead) {
    assert_string_equal(notes_of_run(stream, "redeliver A->B from X #1 after 30ms\nlag A->B Y #1.2 by "
                                             "20ms\nredeliver A->B from Z #1 after 20ms"),
                        "X@10ms Y@20ms Q@25ms Z@30ms X@40ms Y@60ms Z@60ms");
}

TEST(a_crash_in_a_handler_does_not_use_the_message_up) {
    assert_string_equal(notes_of_run(stream, "crash B in A->B Y #1 after 0 effects for 2ms"),
                        "X@10ms Y@22ms Q@25ms Z@30ms");
}

TEST(an_unordered_link_repeats_the_one_message) {
    assert_string_equal(notes_of_run(stream, "set case=unordered\nredeliver A->B from X #1 after 12ms"),
                        "X@10ms Y@20ms X@22ms Q@25ms Z@30ms");
}

static void send_both_ways(ao_node *node) {
    ao_send(node, "C", "First", NULL, 0);
    ao_send(node, "A", "Own", NULL, 0);
    ao_send(node, "B", "Tell", NULL, 0);
    ao_send(node, "C", "Later", NULL, 0);
}

static void tell(ao_node *node, const ao_message *message) {
    (void)message;
    ao_send(node, "C", "Second", NULL, 0);
    ao_send(node, "A", "Back", NULL, 0);
}

static void mailboxes(ao_world *world) {
    ao_on(ao_add_node(world, "A", .start = send_both_ways), "*", note_event);
    ao_on(ao_add_node(world, "B"), "Tell", tell);
    ao_on(ao_add_node(world, "C", .allow = AO_CRASH), "*", note_event);
    ao_link(world, .causal = true, .allow = AO_LOSE);
    ao_contract(world, .horizon_us = AO_SECONDS(1));
}

static void told_over_a_network(ao_world *world) {
    mailboxes(world);
    ao_link(world, "A", "B", .allow = AO_NOTHING);
    ao_link(world, "A", "C", .causal = true, .allow = AO_NOTHING, .latency_us = AO_MS(7));
}

static void unlike_bounds(ao_world *world) {
    mailboxes(world);
    ao_link(world, "B", "C", .causal = true, .allow = AO_NOTHING, .max_delay_us = AO_MS(5));
}

TEST(a_causal_message_waits_for_what_led_to_it_and_for_nothing_else) {
    assert_string_equal(notes_of_run(mailboxes, "lag A->C First #1 by 9ms"),
                        "Own@1ms Back@2ms First@10ms Later@10ms Second@10ms");
    assert_string_equal(notes_of_run(mailboxes, "lag A->C Later #1 by 9ms"),
                        "First@1ms Own@1ms Second@2ms Back@2ms Later@10ms");
    assert_string_equal(notes_of_run(mailboxes, "lag A->A Own #1 by 9ms"),
                        "First@1ms Later@1ms Second@2ms Own@10ms Back@10ms");
    assert_string_equal(notes_of_run(mailboxes, "drop A->C First #1"),
                        "Own@1ms Later@1ms Second@2ms Back@2ms");
}

TEST(causes_pass_along_any_link_and_outweigh_latency) {
    assert_string_equal(notes_of_run(told_over_a_network, ""),
                        "Own@1ms Back@2ms First@7ms Later@7ms Second@7ms");
    assert_contains(notes_of_run(unlike_bounds, ""),
                    "the causal links to C from A and from B must have the same max_delay_us");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_link_starts_over_and_repeats_only_what_may_be),
        cmocka_unit_test(copies_go_before_what_is_under_way_and_can_be_struck_themselves),
        cmocka_unit_test(a_link_that_has_started_over_never_skips_ahead),
        cmocka_unit_test(a_crash_in_a_handler_does_not_use_the_message_up),
        cmocka_unit_test(an_unordered_link_repeats_the_one_message),
        cmocka_unit_test(a_causal_message_waits_for_what_led_to_it_and_for_nothing_else),
        cmocka_unit_test(causes_pass_along_any_link_and_outweigh_latency)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
