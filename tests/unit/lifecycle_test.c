/* Nodes that start, stop and restart, stores that set-up fills, and tokens that are issued at once. */
#include "bench.h"

#include <string.h>

static void note_start(ao_node *node) {
    static const char *const causes[] = {"started", "crashed", "restarted"};
    ao_start start = ao_last_start(node);
    const char *saved = ao_store_get(node, "save", NULL);
    note("%s#%u,v%u,%s,%s", causes[start.cause], start.count, start.version,
         start.size ? (const char *)start.payload : "", saved ? saved : "");
}

static void manage(ao_node *node, const ao_message *command) {
    if (!strcmp(command->type, "Start")) ao_start_node(node, "room", "hi", 3);
    if (!strcmp(command->type, "Stop")) ao_stop_node(node, "room");
    if (!strcmp(command->type, "Send")) ao_send(node, "room", "M", NULL, 0);
}

static void upgrade(ao_node *node, const ao_message *command) {
    (void)command;
    ao_store_put(node, "save", "lost", 4);
    ao_timer_set(node, "Lost");
    ao_restart(node, .after_us = AO_SECONDS(100), .version = 2);
}

static void write_fields(ao_node *node, ao_fields *out) {
    ao_field_int(out, "state", *(int *)ao_state(node));
}

static void setup(ao_world *world) {
    const char *process = ao_option_text("case");
    ao_on(ao_add_node(world, "lobby", .allow = AO_CRASH | AO_PAUSE, .process = process), "*", manage);
    ao_node *room = ao_add_node(world, "room", .state_size = sizeof(int), .start = note_start,
                                .fields = process ? NULL : write_fields, .allow = AO_CRASH | AO_PAUSE,
                                .process = process, .stopped = true);
    ao_on(room, "*", note_event);
    ao_on(room, "Upgrade", upgrade);
    ao_store_fill(room, "save", "old", 3);
    ao_link(world, .allow = AO_LOSE, .ordered = true);
    ao_contract(world, .max_delay_us = AO_SECONDS(5), .max_drops = 1, .horizon_us = AO_SECONDS(20),
                .settle_us = AO_SECONDS(1));
}

#define START "command lobby Start at 1s\n"

TEST(a_stopped_node_discards_messages_and_keeps_commands_waiting) {
    assert_string_equal(notes_of_run(setup, "command lobby Send at 0s\ncommand room Go at 0s\n" START
                                            "command lobby Start at 2s\n"
                                            "command lobby Send at 2s\ncommand lobby Stop at 3s\ncommand "
                                            "lobby Send at 4s\ncommand lobby Send at 4s"),
                        "started#1,v0,hi,old Go@1s M@2.001s");
    assert_string_equal(notes_of_run(setup, "command room Go at 0s"),
                        "room is stopped, and never took the command Go #1");
}

TEST(a_start_tells_its_cause) {
    assert_string_equal(
        notes_of_run(setup,
                     START "command lobby Stop at 4s\ncommand lobby Start at 5s\ncrash room at 2s for 1s"),
        "started#1,v0,hi,old crashed#2,v0,hi,old started#3,v0,hi,old");
}

TEST(a_restart_loses_memory_but_no_message_and_outlasts_every_bound) {
    assert_string_equal(
        notes_of_run(setup,
                     START "command room Upgrade at 2s\ncommand lobby Send at 3s\ncommand lobby Send at 4s"),
        "started#1,v0,hi,old restarted#2,v2,hi,old M@102s M@102s");
    assert_string_equal(
        notes_of_run(setup, START
                     "command room Upgrade at 2s\ncrash room in command Upgrade #1 after 1 effect for 1s"),
        "started#1,v0,hi,old crashed#2,v2,hi,old restarted#3,v2,hi,old");
}

TEST(what_a_process_started_in_itself_is_gone_after_its_crash) {
    assert_string_equal(
        notes_of_run(setup, "set case=one\n" START "command lobby Send at 4s\ncrash lobby at 2s for 1s"),
        "started#1,v0,hi,old");
    assert_string_equal(
        notes_of_run(setup, "set case=one\n" START "command lobby Send at 4s\npause lobby at 2s for 1s"),
        "started#1,v0,hi,old M@4.001s");
    assert_string_equal(
        notes_of_run(setup, "set case=one\n" START "crash lobby in command Start #1 after 1 effect for 1s"),
        "started#1,v0,hi,old");
}

TEST(a_snapshot_replaces_what_set_up_filled_in) {
    assert_string_equal(notes_of_run(setup, START "store room save new"), "started#1,v0,hi,new");
    assert_string_equal(notes_of_run(setup, START "store room other new"), "started#1,v0,hi,");
}

static void publish(ao_node *node, const ao_message *command) {
    ao_token_issue(node, "reading", 1);
    if (!strcmp(command->type, "Withdraw"))
        ao_token_cancel(node, "reading", 1);
    else
        ao_send(node, "client", "Deliver", NULL, 0);
}

static void take(ao_node *node, const ao_message *message) {
    (void)message;
    ao_token_apply(node, "reading", 1);
    ao_effect(node, "acknowledges");
    ao_commit(node);
}

static void storeless_issuer(ao_world *world) {
    ao_on(ao_add_node(world, "broker", .allow = AO_CRASH), "*", publish);
    ao_on(ao_add_node(world, "client", .allow = AO_CRASH), "Deliver", take);
    ao_token_kind(world, "reading", .where = AO_STORE, .issued_at_once = !ao_option_text("case"));
}

TEST(issuing_can_count_at_once_while_applying_counts_at_the_commit) {
    assert_contains(notes_of_run(storeless_issuer, "set case=plain\ncommand broker Go at 0s"),
                    "unless the kind is issued_at_once");
    assert_string_equal(notes_of_run(storeless_issuer, "command broker Go at 0s\ncrash broker at 1s for 1s"),
                        "");
    assert_string_equal(notes_of_run(storeless_issuer, "command broker Withdraw at 0s"), "");
    assert_contains(
        notes_of_run(
            storeless_issuer,
            "command broker Go at 0s\ncrash client in broker->client Deliver #1 after 1 effect for 1s"),
        "is neither applied nor cancelled");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stopped_node_discards_messages_and_keeps_commands_waiting),
        cmocka_unit_test(a_start_tells_its_cause),
        cmocka_unit_test(a_restart_loses_memory_but_no_message_and_outlasts_every_bound),
        cmocka_unit_test(what_a_process_started_in_itself_is_gone_after_its_crash),
        cmocka_unit_test(a_snapshot_replaces_what_set_up_filled_in),
        cmocka_unit_test(issuing_can_count_at_once_while_applying_counts_at_the_commit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
