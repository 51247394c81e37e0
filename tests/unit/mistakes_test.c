/* A mistake in a model is an error with its place and a hint: never a crash, and never a finding. */
#include "bench.h"

static int expected_line;

/* Makes the call if this is the case being tried. */
#define CASE(name, ...) \
    if (ao_option_has("case", name)) expected_line = __LINE__, (void)(__VA_ARGS__)

static void handle(ao_node *node, const ao_message *message) {
    CASE("node", ao_send(node, "legder", "Pay", NULL, 0));
    CASE("type", ao_send(node, "ledger", "Pya", NULL, 0));
    CASE("null-type", ao_send(node, "ledger", NULL, NULL, 0));
    CASE("null-payload", ao_send(node, "ledger", "Pay", NULL, 4));
    CASE("huge", ao_send(node, "ledger", "Pay", "", SIZE_MAX));
    CASE("other", ao_send(ao_find("ledger"), "ledger", "Pay", NULL, 0));
    CASE("null-node", ao_commit(NULL));
    CASE("size", AO_PAYLOAD(message, int64_t));
    CASE("argument", ao_argument_int(message, "sael"));
    CASE("argument-type", ao_argument_text(message, "sale"));
    CASE("timer", ao_timer_set(node, "Sel"));
    CASE("cancel", ao_timer_cancel(node, .name = "Sel"));
    CASE("token", ao_token_apply(node, "sales", 1));
    CASE("reached", ao_reached("sodl"));
    CASE("option", ao_option_text("bgu"));
    CASE("late-node", ao_add_node(ao_current_world(), "late"));
}

static void check(ao_node *node) {
    CASE("check-sends", ao_send(node, "ledger", "Pay", NULL, 0));
}

static void setup(ao_world *world) {
    ao_node *till = ao_add_node(world, "till", .process = "P");
    ao_on(till, "Sell", handle);
    ao_on(ao_add_node(world, "ledger"), "Pay", note_event);
    ao_command(world, "till", "Sell", 0, "{\"sale\": 1}");
    ao_token_kind(world, "sale", .at_most_once = true);
    ao_sometimes(world, "sold");
    ao_check(world, .after_step = check);
    CASE("twice", ao_add_node(world, "till"));
    CASE("name", ao_add_node(world, "a\nb"));
    CASE("handler", ao_on(till, "Sell", handle));
    CASE("link", ao_link(world, .to = "ledgr"));
    CASE("link-type", ao_link(world, .type = "Pay,Sel"));
    CASE("flag", ao_link(world, .allow = AO_CRASH));
    CASE("process", ao_add_node(world, "mate", .process = "P", .allow = AO_CRASH));
    CASE("command", ao_command(world, "til", "Sell", 0, "{}"));
    CASE("json", ao_command(world, "till", "Sell", 0, "{sale: 1}"));
    CASE("agree", ao_agree(world, "x", "till.a, ledger.a"));
    CASE("early-send", ao_send(till, "ledger", "Pay", NULL, 0));
    CASE("early-random", ao_random(NULL, "x", 2));
}

TEST(each_mistake_is_reported_at_its_line_with_a_hint) {
    const char *const cases[][2] = {
        {"node", "there is no node \"legder\"; did you mean \"ledger\"?"},
        {"type", "ledger has no handler for \"Pya\"; did you mean \"Pay\"?"},
        {"null-type", "the name of a message type must be"},
        {"null-payload", "the payload is NULL, but its size is 4"},
        {"huge", "more than the limit of 64 MiB"},
        {"other", "a node acts only as itself"},
        {"null-node", "ao_commit was given a NULL node"},
        {"size", "is read as a type of 8"},
        {"argument", "no argument \"sael\"; did you mean \"sale\"?"},
        {"argument-type", "is not text"},
        {"timer", "did you mean \"Sell\"?"},
        {"cancel", "did you mean \"Sell\"?"},
        {"token", "did you mean \"sale\"?"},
        {"reached", "did you mean \"sold\"?"},
        {"option", "did you mean \"bug\"?"},
        {"late-node", "belongs in a set-up callback"},
        {"check-sends", "checks and other callbacks only read"},
        {"twice", "there is already a node \"till\""},
        {"name", "not \"a\nb\""},
        {"handler", "already has a handler for \"Sell\""},
        {"link", "did you mean \"ledger\"?"},
        {"link-type", "no node handles \"Sel\"; did you mean \"Sell\"?"},
        {"flag", "are for nodes"},
        {"process", "must agree on AO_CRASH"},
        {"command", "did you mean \"till\"?"},
        {"json", "must be a JSON object"},
        {"agree", "till has no fields callback"},
        {"early-send", "ao_send needs a run"},
        {"early-random", "cannot be used in set-up"},
    };
    assert_int_equal(bench_run(setup, "")->verdict.status, VERDICT_PASS);
    for (size_t at = 0; at < COUNT_OF(cases); at++) {
        text lines = {0};
        text_format(&lines, "set case=%s", cases[at][0]);
        const verdict *verdict = &bench_run(setup, lines.bytes)->verdict;
        text_free(&lines);
        assert_contains(verdict->message, cases[at][1]);
        assert_int_equal(verdict->status, VERDICT_ERROR);
        assert_string_equal(verdict->file, __FILE__);
        assert_int_equal(verdict->line, expected_line);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mistake_is_reported_at_its_line_with_a_hint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
