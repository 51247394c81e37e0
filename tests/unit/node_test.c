/* Timers, stores, crashes, commands, random streams and node memory. */
#include "bench.h"

#include <string.h>

static void set_timers(ao_node *node) {
    ao_timer_set(node, "Soon", .after_us = -5);
    ao_timer_set(node, "Frame", .after_us = 62500, .periodic = true);
    ao_timer_set(node, "Room", .after_us = AO_MS(100), .group = 7);
    ao_timer_set(node, "Room", .after_us = AO_MS(110), .group = 8);
    ao_timer_cancel(node, .id = ao_timer_set(node, "Never", .after_us = 1));
    ao_send(node, "A", "Message", NULL, 0);
}

static void frame(ao_node *node, const ao_message *message) {
    note_event(node, message);
    if (ao_now() < AO_MS(100))
        note("cancelled=%zu", ao_timer_cancel(node, .group = 7) + ao_timer_cancel(node, .id = 0));
    if (ao_now() > AO_MS(150)) ao_timer_cancel(node, .name = "Frame");
    note("left=%zu", ao_timer_count(node, .name = NULL));
}

static void timed(ao_world *world) {
    ao_node *node = ao_add_node(world, "A", .start = set_timers, .allow = AO_EVERYTHING);
    ao_on(node, "Frame", frame);
    ao_on(node, "*", note_event);
}

TEST(timers_follow_messages_repeat_and_are_cancelled_by_id_group_or_name) {
    bench_run(timed, "");
    assert_string_equal(notes(), "Message@1ms Soon@1ms Frame@62.5ms cancelled=1 left=2 Room@110ms "
                                 "Frame@125ms left=1 Frame@187.5ms left=0");
}

TEST(timers_can_be_late_wait_out_a_pause_and_die_in_a_crash) {
    bench_run(timed, "lag A timer Frame #1 by 100ms");
    assert_string_equal(notes(), "Message@1ms Soon@1ms Room@100ms Room@110ms Frame@162.5ms left=0");
    bench_run(timed, "pause A at 50ms for 150ms");
    assert_string_equal(notes(), "Message@1ms Soon@1ms Frame@200ms left=2 Room@200ms Room@200ms");
    bench_run(timed, "crash A at 50ms for 950ms");
    assert_string_equal(
        notes(), "Message@1ms Soon@1ms Message@1.001s Soon@1.001s Frame@1.0625s left=2 Room@1.1s Room@1.11s");
}

static void note_store(ao_node *node) {
    for (const char *key = ao_store_next(node, NULL); key; key = ao_store_next(node, key))
        note("%s=%s", key, (const char *)ao_store_get(node, key, NULL));
    note("state=%d", *(int *)ao_state(node));
}

static void write_twice(ao_node *node, const ao_message *command) {
    note("id=%d", (int)command->id);
    *(int *)ao_state(node) += 1;
    ao_store_put(node, "a", "1", 1);
    ao_store_put(node, "b", "1", 1);
    ao_commit(node);
    ao_store_put(node, "a", "2", 1);
    ao_store_put(node, "b", NULL, 0);
    ao_commit(node);
    assert_string_equal(ao_store_get(node, "a", NULL), "2");
    ao_store_put(node, "c", "3", 1);
    note("effect=%d", ao_effect(node, "print"));
}

static void note_committed(ao_world *world) {
    (void)world;
    note("end:");
    note_store(ao_find("A"));
}

static void storing(ao_world *world) {
    ao_on(ao_add_node(world, "A", .start = note_store, .state_size = sizeof(int), .initial_state = &(int){5},
                      .allow = AO_CRASH),
          "Write", write_twice);
    ao_command(world, "A", "Write", AO_MS(1), "{}");
    ao_check(world, .at_end = note_committed);
}

TEST(a_crash_keeps_only_what_was_committed_before_it_and_the_command_is_given_again) {
    bench_run(storing, "");
    assert_string_equal(notes(), "state=5 id=1 effect=1 end: a=2 state=6");
    bench_run(storing, "crash A in command Write #1 after 1 effect for 1s");
    assert_string_equal(notes(), "state=5 id=1 effect=0 a=1 b=1 state=5 id=1 effect=1 end: a=2 state=6");
    bench_run(storing, "store A old text\ncrash A at 5ms for 1s");
    assert_string_equal(notes(),
                        "old=text state=5 id=1 effect=1 old=text a=2 state=5 end: old=text a=2 state=5");
}

static bool is_open(ao_node *node, const ao_message *command) {
    return *(bool *)ao_state(node) && ao_argument_int(command, "n");
}

static void open_up(ao_node *node, const ao_message *message) {
    note_event(node, message);
    *(bool *)ao_state(node) = true;
}

static void open_later(ao_node *node) {
    ao_timer_set(node, "Open", .after_us = AO_MS(50));
}

static void commanded(ao_world *world) {
    ao_node *node =
        ao_add_node(world, "A", .start = open_later, .state_size = 1, .allow = AO_CRASH, .process = "P");
    ao_on(ao_add_node(world, "B", .allow = AO_CRASH, .process = "P"), "*", note_event);
    ao_on(node, "Open", open_up);
    ao_on(node, "Leave", note_event, .ready = is_open);
    ao_on(node, "*", note_event);
    ao_contract(world, .horizon_us = AO_SECONDS(1));
    ao_command(world, "A", "Login", AO_AFTER_HEAL + AO_MS(5), "{}");
    ao_command(world, "A", "Leave", AO_MS(1), "{\"n\": %d}", (int)!ao_option_int("case"));
    ao_command(world, "A", "Next", AO_MS(2), "{}");
    ao_command(world, "B", "Other", AO_MS(3), "{}");
}

TEST(commands_keep_their_order_and_wait_until_the_node_is_up_and_ready) {
    bench_run(commanded, "");
    assert_string_equal(notes(), "Other@3ms Open@50ms Leave@50ms Next@50ms Login@1.005s");
    bench_run(commanded, "crash A at 2ms for 98ms");
    assert_string_equal(notes(), "Other@100ms Open@150ms Leave@150ms Next@150ms Login@1.005s");
}

static const bool *opened_by_pointer;

static bool is_open_elsewhere(ao_node *node, const ao_message *command) {
    (void)node, (void)command;
    if (ao_option_int("case") == 1) return ao_now() >= AO_MS(20);
    return ao_option_int("case") == 2 ? *opened_by_pointer : *(bool *)ao_state(ao_find("A"));
}

static void open_later_in_view(ao_node *node) {
    opened_by_pointer = ao_state(node);
    open_later(node);
}

static void watching(ao_world *world) {
    ao_node *node = ao_add_node(world, "A", .start = open_later_in_view, .state_size = 1);
    ao_on(node, "Open", open_up);
    ao_on(node, "Last", note_event);
    ao_on(ao_add_node(world, "B", .state_size = 1), "Enter", note_event, .ready = is_open_elsewhere);
    ao_command(world, "B", "Enter", AO_MS(1), "{}");
    ao_command(world, "A", "Last", AO_MS(70), "{}");
}

TEST(ready_is_asked_again_when_it_reads_another_node_a_clock_or_a_global) {
    bench_run(watching, "");
    assert_string_equal(notes(), "Open@50ms Enter@50ms Last@70ms");
    bench_run(watching, "set case=1");
    assert_string_equal(notes(), "Enter@20ms Open@50ms Last@70ms");
    bench_run(watching, "set case=2");
    assert_string_equal(notes(), "Open@50ms Last@70ms Enter@70ms");
}

TEST(a_command_that_is_never_taken_is_stuck) {
    const verdict *verdict = &bench_run(commanded, "set case=1")->verdict;
    assert_int_equal(verdict->kind, FAILURE_STUCK);
    assert_string_equal(verdict->property, "Leave");
}

TEST(a_schedules_commands_replace_the_scenarios_and_move_the_horizon) {
    bench_run(commanded, "command B Late at 5s\ncommand B Last at heal");
    assert_string_equal(notes(), "Open@50ms Late@5s Last@6s");
    bench_run(commanded, "commands none");
    assert_string_equal(notes(), "Open@50ms");
}

static void draw(ao_node *node) {
    note("%d", (int)ao_random(node, "plain", 1000));
    ao_random_open(node, "wall", 2);
    note("%d", (int)ao_random(node, "wall", 1000));
    note("%d", ao_maybe(node, "fails"));
}

static void drawing(ao_world *world) {
    ao_add_node(world, "A", .start = draw, .allow = AO_CRASH);
}

/* The numbers are fixed for ever: saved schedules depend on them. */
TEST(a_plain_stream_never_rewinds_and_a_keyed_one_starts_over) {
    bench_run(drawing, "workload 7\ncrash A at 1ms for 1ms\nmaybe A fails #2");
    assert_string_equal(notes(), "181 356 0 427 356 1");
    bench_run(drawing, "workload 8");
    assert_string_not_equal(notes(), "181 356 0");
}

static void on_enter(ao_node *node, void *user) {
    note("%s+%s", (const char *)user, ao_name(node));
}

static void on_leave(ao_node *node, void *user) {
    note("%s-%s", (const char *)user, ao_name(node));
}

static void on_reset(ao_node *node, void *user) {
    note("%s!%s", (const char *)user, ao_name(node));
}

static void use_heap(ao_node *node) {
    char *first = ao_resize(node, NULL, 4), *second = ao_resize(node, NULL, 4);
    ao_resize(node, NULL, 4);
    memcpy(second, (char[]){'a', 'b', 'c', 'd'}, 4);
    second = ao_resize(node, second, 5000);
    ao_resize(node, first, 0);
    note("%s:%s", second, (const char *)ao_user());
}

static void hooked(ao_world *world) {
    ao_node *node = ao_add_node(world, "A", .start = use_heap, .allow = AO_CRASH, .user = "mine");
    ao_add_memory(node, (ao_memory){on_enter, on_leave, on_reset, "x", NULL});
    ao_add_memory(node, (ao_memory){on_enter, on_leave, NULL, "y", NULL});
}

TEST(memory_hooks_surround_each_call_and_a_crash_resets) {
    bench_run(hooked, "crash A at 1ms for 1ms");
    assert_string_equal(notes(), "x!A x+A y+A abcd:mine y-A x-A x!A x+A y+A abcd:mine y-A x-A");
}

static void arm_again(ao_node *node, const ao_message *message) {
    (void)message;
    int64_t which = ao_option_int("case");
    for (int copies = which == 1 ? 2 : which != 2; copies; copies--)
        ao_timer_set(node, "Tick", .after_us = AO_SECONDS(100));
    *(int64_t *)ao_state(node) = ao_now();
}

static void arm(ao_node *node) {
    ao_timer_set(node, "Tick", .after_us = AO_SECONDS(1), .periodic = ao_option_int("case") == 2);
}

static void endless(ao_world *world) {
    ao_on(ao_add_node(world, "A", .start = arm, .state_size = sizeof(int64_t)), "Tick", arm_again);
    ao_contract(world, .max_events = 1000, .settle_us = ao_option_int("case") == 3 ? AO_SECONDS(200) : 0);
}

TEST(a_run_that_never_idles_settles_or_is_inconclusive) {
    assert_int_equal(bench_run(endless, "")->verdict.status, VERDICT_INCONCLUSIVE);
    assert_int_equal(bench_run(endless, "set case=1")->verdict.status, VERDICT_INCONCLUSIVE);
    assert_int_equal(bench_run(endless, "set case=2")->verdict.status, VERDICT_PASS);
    assert_int_equal(*(int64_t *)ao_state(ao_find("A")), AO_SECONDS(70));
    assert_int_equal(bench_run(endless, "set case=3")->verdict.status, VERDICT_PASS);
    assert_int_equal(*(int64_t *)ao_state(ao_find("A")), AO_SECONDS(201));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(timers_follow_messages_repeat_and_are_cancelled_by_id_group_or_name),
        cmocka_unit_test(timers_can_be_late_wait_out_a_pause_and_die_in_a_crash),
        cmocka_unit_test(a_crash_keeps_only_what_was_committed_before_it_and_the_command_is_given_again),
        cmocka_unit_test(commands_keep_their_order_and_wait_until_the_node_is_up_and_ready),
        cmocka_unit_test(ready_is_asked_again_when_it_reads_another_node_a_clock_or_a_global),
        cmocka_unit_test(a_command_that_is_never_taken_is_stuck),
        cmocka_unit_test(a_schedules_commands_replace_the_scenarios_and_move_the_horizon),
        cmocka_unit_test(a_plain_stream_never_rewinds_and_a_keyed_one_starts_over),
        cmocka_unit_test(memory_hooks_surround_each_call_and_a_crash_resets),
        cmocka_unit_test(a_run_that_never_idles_settles_or_is_inconclusive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
