/* Each node's clocks and timers under steps and drift, and commands that are moved. */
#include "anyorder/host.h"
#include "bench.h"

#include <inttypes.h>

static void note_clocks(ao_node *node, const ao_message *message) {
    note_event(node, message);
    note("%+" PRId64 " %" PRId64, (ao_wall_clock(node) - AO_EPOCH_US - ao_now()) / 1000,
         ao_monotonic_clock(node) / 1000);
}

static void start(ao_node *node) {
    note("%+" PRId64, (ao_wall_clock(node) - AO_EPOCH_US) / 1000);
    ao_timer_set(node, "T", .after_us = AO_SECONDS(6));
    ao_timer_set(node, "U", .after_us = AO_SECONDS(30));
}

static void with_defaults(ao_world *world) {
    ao_node *node = ao_add_node(world, "A", .start = start, .allow = AO_CLOCK, .process = "machine");
    ao_on(node, "T", note_clocks, .allow = AO_LATE_TIMERS);
    ao_on(node, "U", note_clocks);
    ao_add_node(world, "A2", .allow = AO_CLOCK, .process = "machine");
    ao_add_node(world, "B");
    ao_contract(world, .horizon_us = AO_SECONDS(10));
}

static void bounded(ao_world *world) {
    with_defaults(world);
    ao_contract(world, .max_skew_us = AO_SECONDS(2), .max_drift_percent = 50);
}

static void only_drifting(ao_world *world) {
    with_defaults(world);
    ao_contract(world, .max_drift_percent = 50);
}

static void everything(ao_world *world) {
    ao_add_node(world, "A");
    ao_contract(world, .allow = ~0U);
}

TEST(a_step_moves_the_wall_clock_alone_until_the_horizon) {
    assert_string_equal(notes_of_run(bounded, ""), "+0 T@6s +0 6000 U@30s +0 30000");
    assert_string_equal(notes_of_run(bounded, "clock A by -2s at 3s"), "+0 T@6s -2000 6000 U@30s +0 30000");
    assert_string_equal(notes_of_run(bounded, "clock A2 by 1s at 0s"),
                        "+1000 T@6s +1000 6000 U@30s +0 30000");
}

TEST(a_drift_moves_timers_and_both_clocks) {
    assert_string_equal(notes_of_run(bounded, "drift A by 20%"), "+0 T@5s +1000 6000 U@28s +0 30000");
    assert_string_equal(notes_of_run(bounded, "drift A2 by -50% at 4s"), "+0 T@8s -2000 6000 U@33s +0 30000");
    assert_string_equal(notes_of_run(bounded, "drift A by 50%\ndrift A by -25% at 2s"),
                        "+0 T@6s +0 6000 U@31s +0 30000");
}

TEST(clocks_keep_to_their_bounds) {
    assert_contains(notes_of_run(bounded, "clock A by 1.5s at 1s\nclock A by 1.5s at 2s"), "T@6s +2000 6000");
    assert_string_equal(first_stale_reason(), "it stepped by 500ms, as max_skew_us allows no more");
    assert_contains(notes_of_run(bounded, "clock A by 2s at 1s\ndrift A by 50%"), "T@4s +2000 6000");
    assert_contains(notes_of_run(only_drifting, "drift A by -40%"), "U@34s +0 30000");
    assert_contains(notes_of_run(only_drifting, "drift A by -25%"), "T@8s -2000 6000");
    assert_contains(notes_of_run(only_drifting, "clock A by 1us at 1s"),
                    "it would need a larger max_skew_us");
    assert_contains(notes_of_run(with_defaults, "clock A by 60s at 1s\ndrift A by 10.1%"),
                    "it would need a larger max_drift_percent");
    assert_contains(notes_of_run(with_defaults, "drift B by 1%"), "it would need AO_CLOCK on the node");
    assert_contains(notes_of_run(everything, "drift A by 1%"), "it would need AO_CLOCK on the node");
}

static void one_late_timer(ao_world *world) {
    with_defaults(world);
    ao_contract(world, .horizon_us = AO_SECONDS(40));
}

TEST(one_timer_alone_may_be_late) {
    assert_contains(notes_of_run(one_late_timer, "lag A timer T #1 by 1s"), "T@7s");
    assert_contains(notes_of_run(one_late_timer, "lag A timer U #1 by 1s"), "it would need AO_LATE_TIMERS");
}

static void note_command(ao_node *node, const ao_message *command) {
    note_event(node, command);
    note("%" PRId64, ao_argument_int(command, "n"));
}

static void windows(ao_world *world) {
    ao_on(ao_add_node(world, "A", .allow = AO_CRASH), "Go", note_command);
    ao_command_within(world, "A", "Go", AO_SECONDS(2), AO_WINDOW(AO_SECONDS(1), AO_SECONDS(50)),
                      "{\"n\": 1}");
    ao_command(world, "A", "Go", AO_SECONDS(3), "{\"n\": 2}");
}

TEST(a_command_moves_within_its_window_and_keeps_its_name) {
    assert_string_equal(notes_of_run(windows, "move command A Go #1 to 50s"), "Go@3s 2 Go@50s 1");
    assert_string_equal(notes_of_run(windows, "move command A Go #1 to 3s"), "Go@3s 1 Go@3s 2");
    assert_string_equal(
        notes_of_run(windows, "move command A Go #1 to 49s\ncrash A in command Go #1 after 0 effects for 3s"),
        "Go@3s 2 Go@52s 1");
    assert_contains(notes_of_run(windows, "move command A Go #1 to 999ms"), "it would need a wider window");
    assert_contains(notes_of_run(windows, "move command A Go #2 to 3s"), "it would need a window");
    notes_of_run(windows, "move command A Go #3 to 3s");
    assert_string_equal(first_stale_reason(), "A command Go #3 never came: the run had 2 of these");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_moves_the_wall_clock_alone_until_the_horizon),
        cmocka_unit_test(a_drift_moves_timers_and_both_clocks), cmocka_unit_test(clocks_keep_to_their_bounds),
        cmocka_unit_test(one_timer_alone_may_be_late),
        cmocka_unit_test(a_command_moves_within_its_window_and_keeps_its_name)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
