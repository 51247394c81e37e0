#include "scripted.h"

#include <anyorder/blocking.h>
#include <stdlib.h>

/* The client asks the server to double each command's number. */
struct client {
    int64_t answer, timeouts, notes;
};

struct call {
    int64_t key, number;
};

static void client_main(ao_node *node) {
    struct client *client = ao_state(node);
    for (int64_t key = 1;; key++) {
        const ao_message *next = ao_receive(node, NULL);
        if (next->from) {
            client->notes += !strcmp(next->type, "Note");
            continue;
        }
        if (!strcmp(next->type, "Nap")) ao_sleep(node, AO_SECONDS(1));
        if (!strcmp(next->type, "Typo")) ao_receive(node, "Doubeld");
        if (strcmp(next->type, "Ask") != 0) continue;
        struct call call = {key, ao_argument_int(next, "number")};
        const ao_message *reply = ao_call(node, "server", "Double", &call, sizeof call, .reply = "Doubled",
                                          .timeout_us = AO_MS(100), .key_size = sizeof key);
        if (reply) client->answer = AO_PAYLOAD(reply, struct call).number;
        client->timeouts += !reply;
    }
}

static void poll_for_ever(ao_node *node) {
    for (;;) {
        *(int64_t *)ao_state(node) += ao_receive(node, "Poke", .timeout_us = 1) != NULL;
        ao_sleep(node, AO_MS(250));
    }
}

static void double_it(ao_node *node, const ao_message *message) {
    struct call call = AO_PAYLOAD(message, struct call);
    call.number *= 2;
    ao_send(node, "client", "Doubled", &call, sizeof call);
}

static void sleep_in_handler(ao_node *node, const ao_message *message) {
    (void)message;
    ao_sleep(node, 1);
}

static void fields(ao_node *node, ao_fields *out) {
    const struct client *client = ao_state(node);
    ao_field_varies(out), ao_field_int(out, "answer", client->answer);
    ao_field_varies(out), ao_field_int(out, "timeouts", client->timeouts);
    ao_field_int(out, "notes", client->notes);
}

static void setup(ao_world *world) {
    ao_node *client = ao_add_blocking_node(world, "client", .state_size = sizeof(struct client),
                                           .start = client_main, .fields = fields);
    for (const char *const *type = (const char *[]){"Ask", "Nap", "Typo", "Note", "Doubled", NULL}; *type;
         type++)
        ao_accept(client, *type);
    ao_on(client, "Misuse", sleep_in_handler);
    ao_on(ao_add_node(world, "server"), "Double", double_it);
    ao_accept(ao_add_blocking_node(world, "poller", .state_size = sizeof(int64_t), .start = poll_for_ever),
              "Poke");
    ao_contract(world, .allow = AO_EVERYTHING, .settle_us = ao_option_int("settle"));
    ao_command(world, "client", "Ask", 0, "{\"number\": 4}");
    ao_command(world, "poller", "Poke", AO_MS(10), NULL);
}

static const ao_model model = {"blocking", .setup = setup,
                               .options = (const ao_option[]){{.name = "settle"}, {0}}};

static ao_script *open_idle(void) {
    return ao_script_open(&model, .without_commands = true, .on_failure = fail_test);
}

TEST(a_call_returns_its_reply_or_times_out_and_ignores_a_late_one) {
    ao_script *script = open_idle();
    ao_script_lag(script, "server->client Doubled", AO_MS(99));
    ao_script_command(script, "client", "Ask", "{\"number\": 1}");
    ao_script_command(script, "client", "Ask", "{\"number\": 21}");
    ao_script_run_for(script, AO_MS(99));
    ao_expect_field(script, "client.timeouts", "0");
    ao_script_run_for(script, AO_MS(2));
    ao_expect_field(script, "client.timeouts", "1");
    ao_expect_field(script, "client.answer", "0");
    ao_script_run_for(script, AO_MS(1));
    ao_expect_field(script, "client.answer", "42");
    ao_script_finish(script);
    ao_expect_field(script, "client.timeouts", "1");
    ao_script_close(script);
}

TEST(a_crash_discards_the_stack_but_not_the_messages_that_wait) {
    ao_script *script = open_idle();
    ao_script_command(script, "client", "Nap", NULL);
    ao_script_inject(script, "server", "client", "Note", NULL, 0);
    ao_script_run_for(script, AO_MS(10));
    ao_expect_field(script, "client.notes", "0");
    ao_script_crash(script, "client");
    ao_script_restart(script, "client");
    ao_expect_field(script, "client.notes", "1");
    ao_expect_int(script, ao_timer_count(ao_find("client"), .name = "Wake"), 0);
    ao_script_close(script);
}

TEST(a_command_that_a_crash_cut_short_is_given_again) {
    ao_script *script = ao_script_open(&model, .on_failure = fail_test);
    ao_script_fault(script, "crash client in command Ask #1 after 1 effects for 1s");
    ao_script_finish(script);
    ao_expect_int(script, ao_script_count(script, "client->server Double"), 2);
    ao_expect_field(script, "client.answer", "8");
    ao_script_close(script);
}

TEST(a_loop_that_polls_gets_its_commands_and_lets_the_run_end) {
    ao_script *script = ao_script_open(&model, .on_failure = fail_test);
    ao_script_finish(script);
    ao_expect_int(script, *(int64_t *)ao_state(ao_find("poller")), 1);
    ao_script_close(script);
    ao_expect_no_failure(3000, &model, .set = "settle=1000000", .on_failure = fail_test);
}

TEST(misuse_is_named) {
    static const char *const cases[][2] = {{"Misuse", "client cannot wait or sleep here"},
                                           {"Typo", "does not ao_accept(); did you mean \"Doubled\"?"}};
    for (int at = 0; at < 2; at++) {
        ao_script *script = ao_script_open(&model, .without_commands = true, .on_failure = keep_report);
        ao_script_command(script, "client", cases[at][0], NULL);
        ao_script_run_for(script, AO_MS(1));
        assert_reported(cases[at][1]);
        ao_script_close(script);
    }
}

/* ---- Waits that do not end ---- */

static void serve_without_timeout(ao_node *node) {
    for (;;) {
        ao_receive(node, "Ask");
        ao_call(node, "server", "Double", &(struct call){0}, sizeof(struct call), .reply = "Doubled");
    }
}

static void try_for_long(ao_node *node) {
    for (int64_t *tries = ao_state(node); *tries < 100; ++*tries) ao_sleep(node, AO_SECONDS(5));
}

static void set_up_waits(ao_world *world) {
    ao_node *client = ao_add_blocking_node(world, "client", .start = serve_without_timeout);
    ao_accept(client, "Ask");
    ao_accept(client, "Doubled");
    ao_on(ao_add_node(world, "server"), "Double", double_it);
    ao_add_blocking_node(world, "patient", .state_size = sizeof(int64_t), .start = try_for_long);
    ao_accept(ao_add_blocking_node(world, "poller", .state_size = sizeof(int64_t), .start = poll_for_ever),
              "Poke");
    ao_link(world, .allow = AO_LOSE);
    ao_command(world, "client", "Ask", 0, NULL);
}

static const ao_model waits = {"waits", .setup = set_up_waits};

TEST(a_bounded_loop_is_run_to_its_end_and_an_endless_one_no_further) {
    ao_script *script = ao_script_open(&waits, .on_failure = fail_test);
    ao_script_finish(script);
    ao_expect_int(script, *(int64_t *)ao_state(ao_find("patient")), 100);
    ao_expect_int(script, ao_now(), AO_SECONDS(500));
    ao_script_close(script);
}

TEST(a_call_that_is_never_answered_is_stuck) {
    ao_script *script = ao_script_open(&waits, .on_failure = keep_report);
    ao_script_drop(script, "server->client Doubled", 1);
    ao_script_finish(script);
    assert_reported("stuck: Doubled");
    ao_script_close(script);
}

static void set_up_crowd(ao_world *world) {
    for (int number = 0; number < 600; number++) {
        char name[16];
        snprintf(name, sizeof name, "node%d", number);
        ao_add_blocking_node(world, name, .state_size = sizeof(int64_t), .start = try_for_long);
    }
    ao_contract(world, .settle_us = 1);
}

static long data_kib(void) {
    char status[8192] = {0};
    FILE *file = fopen("/proc/self/status", "r");
    assert_true(fread(status, 1, sizeof status - 1, file));
    fclose(file);
    return strtol(strstr(status, "VmData:") + strlen("VmData:"), NULL, 10);
}

TEST(stacks_do_not_count_against_the_limit_on_data) {
    static const ao_model crowd = {"crowd", .setup = set_up_crowd};
    long before = data_kib();
    ao_script *script = ao_script_open(&crowd, .horizon_us = 1, .on_failure = fail_test);
    assert_true(data_kib() - before < 4 << 20);
    ao_script_close(script);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_call_returns_its_reply_or_times_out_and_ignores_a_late_one),
        cmocka_unit_test(a_crash_discards_the_stack_but_not_the_messages_that_wait),
        cmocka_unit_test(a_command_that_a_crash_cut_short_is_given_again),
        cmocka_unit_test(a_loop_that_polls_gets_its_commands_and_lets_the_run_end),
        cmocka_unit_test(misuse_is_named),
        cmocka_unit_test(stacks_do_not_count_against_the_limit_on_data),
        cmocka_unit_test(a_bounded_loop_is_run_to_its_end_and_an_endless_one_no_further),
        cmocka_unit_test(a_call_that_is_never_answered_is_stuck),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
