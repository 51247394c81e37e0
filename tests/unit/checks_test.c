/* Each check fires on a tiny model that breaks it, and stays quiet on its mended twin. */
#include "bench.h"

#include <stdio.h>
#include <string.h>

static bool bug(void) {
    return ao_option_text("bug");
}

static void assert_twins(void (*setup)(ao_world *world), const char *settings, failure_kind kind,
                         const char *property) {
    char lines[100];
    snprintf(lines, sizeof lines, "%s\nset bug=on", settings);
    bench *found = bench_search(setup, lines, 5000);
    assert_int_equal(found->verdict.status, VERDICT_FAIL);
    assert_string_equal(failure_kind_names[found->verdict.kind], failure_kind_names[kind]);
    assert_string_equal(found->verdict.property, property);
    assert_true(found->fired.size); /* the run with no faults passed */
    assert_string_equal(bench_search(setup, settings, 5000)->verdict.message, "");
}

/* A server sends versions 1 and 2 of a value to a client. */

static void publish(ao_node *node) {
    for (int version = 1; version <= 2; version++) ao_send(node, "client", "Value", &version, sizeof version);
    *(int *)ao_state(node) = 2;
}

static void take_value(ao_node *node, const ao_message *message) {
    int *held = ao_state(node), version = AO_PAYLOAD(message, int);
    if (bug() || version > *held) *held = version;
    if (ao_option_has("case", "assert"))
        ao_assert(*held >= version && (version == 2 || !ao_store_get(node, "two", NULL) || *held == 2),
                  "newest", "it is %d", *held);
    if (version == 2) ao_store_put(node, "two", "", 0);
    if (ao_option_has("case", "monotone")) ao_monotone(node, "version", *held);
    if (ao_option_has("case", "report") && ao_store_get(node, "two", NULL))
        ao_report(node, "latest", 1, .value = *held);
    if (ao_option_has("case", "outcome")) ao_outcome(version == 2 ? "in order" : "overtaken");
}

static void value_fields(ao_node *node, ao_fields *out) {
    if (ao_option_text("case") && !ao_option_has("case", "outcome")) ao_field_varies(out);
    ao_field_int(out, "value", *(int *)ao_state(node));
}

static bool is_current(ao_world *world) {
    (void)world;
    return *(int *)ao_state(ao_find("client")) == 2;
}

static void check_current(ao_world *world) {
    ao_assert(is_current(world), "current", "it is old");
}

static void check_step(ao_node *node) {
    ao_monotone(node, "checked", -*(int *)ao_state(node), .falling = true);
}

static void versions(ao_world *world) {
    ao_add_node(world, "server", .start = publish, .state_size = sizeof(int), .fields = value_fields);
    ao_on(ao_add_node(world, "client", .state_size = sizeof(int), .fields = value_fields), "Value",
          take_value);
    if (ao_option_has("case", "agree")) ao_agree(world, "same value", "server.value, client.value");
    if (ao_option_has("case", "goal")) ao_check(world, .name = "caught up", .goal = is_current);
    if (ao_option_has("case", "final")) ao_check(world, .at_end = check_current);
    if (ao_option_has("case", "step")) ao_check(world, .after_step = check_step, .nodes = "cl*");
}

TEST(diverged) {
    assert_twins(versions, "", FAILURE_DIVERGED, "value");
}

TEST(disagree) {
    assert_twins(versions, "set case=agree", FAILURE_DISAGREE, "same value");
    assert_twins(versions, "set case=report", FAILURE_DISAGREE, "latest");
}

TEST(invariant) {
    assert_twins(versions, "set case=assert", FAILURE_INVARIANT, "newest");
    assert_twins(versions, "set case=monotone", FAILURE_INVARIANT, "version");
    assert_twins(versions, "set case=final", FAILURE_INVARIANT, "current");
    assert_twins(versions, "set case=step", FAILURE_INVARIANT, "checked");
}

TEST(stuck) {
    assert_twins(versions, "set case=goal", FAILURE_STUCK, "caught up");
}

TEST(a_varying_field_or_another_outcome_is_not_compared) {
    assert_int_equal(bench_search(versions, "set bug=on\nset case=none", 2000)->verdict.status, VERDICT_PASS);
    assert_int_equal(bench_search(versions, "set bug=on\nset case=outcome", 2000)->verdict.status,
                     VERDICT_PASS);
}

/* A payer resends until a bank that can crash acknowledges. */

static void resend(ao_node *node, const ao_message *message) {
    (void)message;
    ao_token_issue(node, "pay", 0, .text = "A-17", .amount = 5, .payee = "bob");
    ao_commit(node);
    ao_send(node, "bank", "Pay", NULL, 0);
    ao_timer_set(node, "Resend", .after_us = AO_MS(300));
}

static void acknowledged(ao_node *node, const ao_message *message) {
    (void)message;
    ao_timer_cancel(node, .name = "Resend");
    if (bug() && ao_option_has("case", "cancel") && (*(int *)ao_state(node))++)
        ao_token_cancel(node, "pay", 0, .text = "A-17");
    ao_commit(node);
}

static void book(ao_node *node, const ao_message *message) {
    bool early = bug() && ao_option_has("case", "early"),
         forgetful = bug() && ao_option_has("case", "forget");
    int *seen = ao_state(node);
    if (early) ao_send(node, message->from, "Ack", NULL, 0);
    if (forgetful ? !*seen : !ao_store_get(node, "paid", NULL)) {
        ao_token_apply(node, "pay", 0, .text = "A-17",
                       .amount = bug() && ao_option_has("case", "amount") && ao_now() > AO_MS(1) ? 6 : 5,
                       .payee = "bob");
        ao_store_put(node, "paid", "", 0);
        ao_commit(node);
    }
    *seen = 1;
    ao_send(node, message->from, "Ack", NULL, 0);
}

static void paying(ao_world *world) {
    ao_node *payer = ao_add_node(world, "payer", .state_size = sizeof(int));
    ao_on(payer, "Resend", resend);
    ao_on(payer, "Ack", acknowledged);
    ao_on(ao_add_node(world, "bank", .state_size = sizeof(int), .allow = AO_CRASH), "Pay", book);
    ao_contract(world, .allow = AO_LOSE | AO_DUPLICATE, .horizon_us = AO_SECONDS(2));
    ao_token_kind(world, "pay", .where = bug() && ao_option_has("case", "external") ? AO_EXTERNAL : AO_STORE);
    ao_command(world, "payer", "Resend", 0, "{}");
}

TEST(token_twice) {
    assert_twins(paying, "set case=forget", FAILURE_TOKEN_TWICE, "pay");
    assert_twins(paying, "set case=external", FAILURE_TOKEN_TWICE, "pay");
}

TEST(token_lost) {
    assert_twins(paying, "set case=early", FAILURE_TOKEN_LOST, "pay");
}

TEST(token_mismatch) {
    assert_twins(paying, "set case=amount", FAILURE_TOKEN_MISMATCH, "pay");
    assert_twins(paying, "set case=cancel", FAILURE_TOKEN_MISMATCH, "pay");
}

/* Commands say what each node does, so that a schedule can spell out any history. */

static void act(ao_node *node, const ao_message *command) {
    if (!strcmp(command->type, "Issue")) ao_token_issue(node, "t", 1);
    if (!strcmp(command->type, "Apply")) ao_token_apply(node, "t", 1);
    if (!strcmp(command->type, "Cancel")) ao_token_cancel(node, "t", 1);
    if (!strcmp(command->type, "Commit")) ao_commit(node);
    if (!strcmp(command->type, "Note"))
        ao_monotone(node, "n", ao_argument_int(command, "n"), .stored = ao_option_has("case", "store"));
    if (!strcmp(command->type, "Doomed") && ao_effect(node, "first") && !ao_effect(node, "second"))
        ao_assert(false, "doomed", "it counted");
}

static void acting(ao_world *world) {
    ao_on(ao_add_node(world, "A", .allow = AO_CRASH), "*", act);
    ao_on(ao_add_node(world, "B", .allow = AO_CRASH), "*", act);
    ao_token_kind(world, "t",
                  .where = ao_option_has("case", "store")    ? AO_STORE
                           : ao_option_has("case", "memory") ? AO_MEMORY
                                                             : AO_EXTERNAL,
                  .at_most_once = ao_option_has("case", "popup"),
                  .replicas = ao_option_has("case", "replicas") ? "A,B" : NULL);
}

/* `steps` is like "A Issue, B Apply, B crash". Only the run with its crashes is judged. */
static const char *history(const char *setting, const char *steps) {
    text lines = {0}, step = {0};
    text_format(&lines, "set case=%s\n", setting);
    for (int at = 1; list_next(&steps, &step); at++) {
        char *arguments = strchr(step.bytes, '{');
        if (strstr(step.bytes, "crash"))
            text_format(&lines, "crash %c at %ds for 1ms\n", *step.bytes, at);
        else
            text_format(&lines, "command %.*s at %ds %s\n", (int)strcspn(step.bytes, "{"), step.bytes, at,
                        arguments ? arguments : "");
    }
    bench *bench = bench_open(acting, lines.bytes);
    trial_skip_reference(&bench->trial, bench->trial.horizon_us);
    bench_run_input(bench, &(input){0}, TRACE_OFF);
    text_free(&lines);
    text_free(&step);
    return bench->verdict.status == VERDICT_PASS ? "pass" : failure_kind_names[bench->verdict.kind];
}

TEST(where_a_token_lives_decides_when_it_counts) {
    assert_string_equal(history("x", "A Issue, A Issue, B Apply"), "pass");
    assert_string_equal(history("x", "B Apply"), "token-mismatch");
    assert_string_equal(history("x", "A Issue, A Cancel"), "pass");
    assert_string_equal(history("x", "A Issue, A Cancel, B Apply"), "token-mismatch");
    assert_string_equal(history("x", "A Issue, B Apply, B crash, B Apply"), "token-twice");
    assert_string_equal(history("memory", "A Issue, B Apply, B crash, B Apply"), "pass");
    assert_string_equal(history("memory", "A Issue, B Apply, B crash"), "token-lost");
    assert_string_equal(history("memory", "A Issue, A crash"), "pass");
    assert_string_equal(history("store", "A Issue, A Commit, B Apply, B crash, B Apply, B Commit"), "pass");
    assert_string_equal(history("store", "A Issue, A Commit, B Apply, B Apply, B Commit"), "token-twice");
    assert_string_equal(history("store", "A Issue, A Commit, B Apply"), "token-lost");
    assert_string_equal(history("store", "A Issue, B Apply, B Commit, A crash"), "token-mismatch");
    assert_string_equal(history("popup", "A Issue"), "pass");
    assert_string_equal(history("replicas", "A Issue, A Apply, B Apply"), "pass");
    assert_string_equal(history("replicas", "A Issue, A Apply"), "token-lost");
    assert_string_equal(history("replicas", "A Issue, A Apply, A Apply"), "token-twice");
}

TEST(a_monotone_value_starts_over_at_a_crash_unless_it_was_committed) {
    assert_string_equal(history("x", "A Note {\"n\": 2}, A Commit, A crash, A Note {\"n\": 1}"), "pass");
    assert_string_equal(history("store", "A Note {\"n\": 2}, A crash, A Note {\"n\": 1}"), "pass");
    assert_string_equal(history("store", "A Note {\"n\": 2}, A Commit, A crash, A Note {\"n\": 1}"),
                        "invariant");
}

TEST(nothing_that_a_cut_short_handler_asserts_counts) {
    bench *bench =
        bench_run(acting, "command A Doomed at 1s\ncrash A in command Doomed #1 after 1 effect for 1s");
    assert_int_equal(bench->verdict.status, VERDICT_PASS);
    assert_contains(text_string(&bench->fired), "crash A");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(diverged),
        cmocka_unit_test(disagree),
        cmocka_unit_test(invariant),
        cmocka_unit_test(stuck),
        cmocka_unit_test(a_varying_field_or_another_outcome_is_not_compared),
        cmocka_unit_test(token_twice),
        cmocka_unit_test(token_lost),
        cmocka_unit_test(token_mismatch),
        cmocka_unit_test(where_a_token_lives_decides_when_it_counts),
        cmocka_unit_test(a_monotone_value_starts_over_at_a_crash_unless_it_was_committed),
        cmocka_unit_test(nothing_that_a_cut_short_handler_asserts_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
