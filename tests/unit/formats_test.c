/* The text forms: `.order` files, share tokens and command logs. */
#include "bench.h"
#include "schedule/log.h"
#include "schedule/order.h"
#include "schedule/share.h"

#include <stdio.h>
#include <string.h>

static const char whole[] = "anyorder 1\n"
                            "model mahjong rules 3\n"
                            "scenario recharge\n"
                            "workload 7\n"
                            "set bug=a,b\n"
                            "set note=\"two words\"\n"
                            "expect fail token-twice \"my token\"\n\n"
                            "store     GS \"paid 1\" \"yes\"\n"
                            "store     GS \"raw\" hex 00ff\n"
                            "command   CLIENT2 Recharge at 1s {\"serial\": \"A-17\", \"amount\": 25000}\n"
                            "checkpoint CLIENT2 at 1s {\"balance\": 5}\n"
                            "command   CLIENT2 Login at heal+500ms\n"
                            "checkpoint GS at end digest 00000000000000ff\n\n"
                            "drop      GS->SCENE SettleAck #1\n"
                            "duplicate SCENE->GS Settle #1 after 40ms\n"
                            "lag       MC->GC SuccessMatch #1 by 120ms\n"
                            "lag       PS timer Turn #3 by 80ms\n"
                            "hold      GS->CLIENT1 SuccessMatch #1 until MC->CLIENT1 SyncGameState #2\n"
                            "crash     GS in SCENE->GS Settle #1.2 after 2 effects for 500ms\n"
                            "crash     SCENE in timer Resend #1 after 0 effects for 1s\n"
                            "crash     GS in command Go #1 after 1 effect for 1s\n"
                            "crash     GS in start #2 after 0 effects for 1s\n"
                            "crash     MC at 4s for 1s\n"
                            "pause     PS at 2s for 300ms\n"
                            "cut       CLIENT1 from GS,MC at 1.5s for 21s\n"
                            "cut       CLIENT1->* at 1.5s for 21s\n"
                            "maybe     GS write-fails #1\n";

/* The schedule printed again without its comments, or the error. */
static const char *reprint(const char *content) {
    static text out;
    text in = {0};
    schedule schedule = {0};
    problem problem;
    text_add(&in, content);
    text_cut(&out, 0);
    bool parsed = order_parse(&schedule, &in, "f", &problem);
    text_free(&schedule.comments);
    if (parsed)
        order_print(&out, &schedule);
    else
        text_add(&out, problem.text);
    schedule_free(&schedule);
    text_free(&in);
    return out.bytes;
}

TEST(every_kind_of_line_prints_as_it_was_read) {
    assert_string_equal(reprint(whole), whole);
}

static const char wider[] = "anyorder 2\n"
                            "model m rules 1 hash 00000000000000ff\n"
                            "workload 0\n"
                            "expect fail not-linearizable kv\n\n"
                            "command   A Quit at 5s within 0ms to 6s {\"n\": 1}\n\n"
                            "redeliver A->B from Pay #3\n"
                            "redeliver A->B from from #3.2 after 40ms\n"
                            "move      command A Quit #1 to 2s\n"
                            "clock     A by -2s at 3s\n"
                            "drift     A by 5%\n"
                            "drift     A by -0.0001% at 1s\n";

TEST(each_new_line_needs_version_2_and_prints_as_it_was_read) {
    assert_string_equal(reprint(wider), wider);
    const char *const lines[] = {" rules 1 hash 00000000000000ff",       "\nexpect fail not-linearizable kv",
                                 "\ncommand A Go at 1s within 1s to 2s", "\nredeliver A->B from X #1",
                                 "\nmove command A Go #1 to 0s",         "\nCLOCK A BY + 2 s AT 0s",
                                 "\ndrift\tA by \342\210\2221.5 %\r\n"};
    for (size_t at = 0; at < COUNT_OF(lines); at++) {
        char file[100];
        snprintf(file, sizeof file, "anyorder 1\nmodel m%s", lines[at]);
        assert_contains(reprint(file), "anyorder 2\n");
    }
    assert_contains(reprint("anyorder 2\nmodel m\ndrift A by 90.5%"), "f:3: a drift is at most 90%");
    assert_contains(reprint("anyorder 2\nmodel m\ndrift A by 1,5%"), "f:3: a drift is at most 90%");
    assert_contains(reprint("anyorder 2\nmodel m\nredeliver A->B Pay #1"), "expected \"from\"");
    assert_contains(reprint("anyorder 2\nmodel m\ncommand A Go at 3s within 1s to 2s"),
                    "must include its own time");
}

static name_id draw_name(uint64_t *random) {
    static const char *const names[] = {"A",    "timer", "in", "start", "a b", "x->y", "<script>",  "\"q\"",
                                        "东家", "#1",    "a-", "{",     "k=v", "\\",   "é\xc2\xa0z"};
    return name_of(names[random_below(random, COUNT_OF(names))]);
}

static event_id draw_event(uint64_t *random, event_kind kind) {
    event_id event = {kind,
                      0,
                      draw_name(random),
                      0,
                      1 + (uint32_t)random_below(random, 99),
                      1 + (uint32_t)random_below(random, 3),
                      0};
    if (kind == EVENT_MESSAGE) event.from = draw_name(random);
    if (kind != EVENT_START) event.type = draw_name(random);
    return event;
}

static fault draw_fault(uint64_t *random) {
    fault fault = {.kind = random_below(random, fault_kind_count)};
    bool coin = random_below(random, 2);
    event_kind kind = fault_rows[fault.kind].points == AT(POINT_CHOICE) ? EVENT_CHOICE
                      : fault.kind == FAULT_LAG && coin                 ? EVENT_TIMER
                                                                        : EVENT_MESSAGE;
    if (fault.kind == FAULT_CRASH) kind = EVENT_MESSAGE + random_below(random, 4);
    if (fault.kind == FAULT_MOVE) kind = EVENT_COMMAND;
    fault.event = draw_event(random, kind);
    if (kind == EVENT_CHOICE) fault.event.asks = fault.kind;
    if (fault.kind == FAULT_CHOOSE) fault.value = 1 + (uint32_t)random_below(random, 1000);
    if (fault.kind == FAULT_HOLD && coin)
        fault.until = draw_event(random, EVENT_MESSAGE), fault.until.occurrence += 100;
    if (fault_has_length(&fault))
        fault.length_us = (int64_t)(random_next(random) >> (20 + random_below(random, 44)));
    if (fault_kind_is_of_clock(fault.kind)) fault.value = coin ? CLOCK_AHEAD : CLOCK_BEHIND;
    if (fault.kind == FAULT_DRIFT) fault.length_us %= MAX_DRIFT + 1;
    if (fault.kind == FAULT_CRASH && coin) fault.effects = (uint32_t)random_below(random, 3);
    if (fault_rows[fault.kind].points == AT_TIME || (fault.kind == FAULT_CRASH && !coin)) {
        fault.event = (event_id){.node = draw_name(random)};
        fault.at_us = (int64_t)random_below(random, AO_SECONDS(100));
    }
    if (fault.kind == FAULT_CUT)
        fault.one_way = coin, fault.peers = random_below(random, 3) ? draw_name(random) : 0;
    return fault;
}

TEST(any_fault_survives_printing_and_parsing) {
    uint64_t random = 1;
    for (int round = 0; round < 20000; round++) {
        fault fault = draw_fault(&random);
        text line = {0};
        faults parsed = {0};
        problem problem;
        fault_print(&line, &fault, round % 2);
        if (!order_parse_faults(&parsed, line.bytes, &problem)) fail_msg("%s: %s", line.bytes, problem.text);
        if (fault_hash(parsed.items) != fault_hash(&fault)) fail_msg("%s", line.bytes);
        vector_free(parsed);
        text_free(&line);
    }
}

TEST(files_as_people_save_and_type_them_mean_the_same) {
    const char *clean = "anyorder 1\nmodel m rules 1\nworkload 0\nset bug=a,b\nexpect pass\n\nlag       A->B "
                        "Pay #2 by 1.5s\ncut       A from B,C at 0ms for 2us\n";
    const char *const typed[] = {
        "\357\273\277anyorder 1\r\nmodel m\r\nset bug=a,b\r\n\r\nlag A->B Pay #2 by 1.5s\r\ncut A from B,C "
        "at 0s for 2us",
        "# note\n\n  ANYORDER 1\rModel\tm RULES 1\rSET bug = a,b # why\rLag A -> B\tPay # 2 BY 1500 ms #1 "
        "cause\rCUT A FROM B , C AT 0 S FOR 2 \xc2\xb5s\r",
        "anyorder 1\nlag\xc2\xa0\"A\"->B\xe3\x80\x80Pay#2.1 by .025min\ncut A from B,C at 0.000ms for "
        "0.002MS\nmodel m\nset \"bug\"=\"a,b\"\n",
    };
    for (size_t at = 0; at < COUNT_OF(typed); at++) assert_string_equal(reprint(typed[at]), clean);
}

TEST(a_bad_line_is_named_with_its_cause) {
    const char *const cases[][2] = {
        {"dorp A->B X #1", "f:3: unknown word \"dorp\"; did you mean \"drop\"?"},
        {"drop A->B X", "f:3: expected an occurrence such as #1, but the line ends"},
        {"drop A->B X #0", "f:3: an occurrence must be from 1 to"},
        {"lag A->B X #1 by 40", "f:3: the time 40 needs a unit"},
        {"lag A->B X #1 by 1,5s", "f:3: a time has no comma"},
        {"lag A->B X #1 by 0.5us", "finer than a microsecond"},
        {"lag A->B X #1 by 99999999999999999999999999999s", "past the limit"},
        {"lag A->B X #1 for 1s", "expected \"by\", but found \"for\""},
        {"hold A->B X #1 until A->B X #1", "cannot be held until itself"},
        {"crash A in A->B X #1 after 0 effects for 1s", "A cannot crash in a message that B handles"},
        {"command A Go at 1s {\"a\": }", "the JSON is broken"},
        {"drop A->B X #1 please", "expected the end of the line"},
        {"model other", "a second \"model\" line"},
        {"expect fail token-twise x", "did you mean \"token-twice\"?"},
        {"set a=1\nset a=2", "f:4: \"a\" is set a second time"},
    };
    for (size_t at = 0; at < COUNT_OF(cases); at++) {
        char content[200];
        snprintf(content, sizeof content, "anyorder 1\nmodel m\n%s\n", cases[at][0]);
        assert_contains(reprint(content), cases[at][1]);
    }
    assert_contains(reprint("anyorder 3\nnew thing"), "f:1: this is format version 3");
    assert_contains(reprint("model m"), "starts with the line \"anyorder 1\"");
    assert_contains(reprint(""), "needs the lines");
}

TEST(a_share_token_holds_the_whole_schedule_and_shows_any_damage) {
    text content = {0}, token = {0};
    schedule original = {0};
    problem problem;
    text_add(&content, whole);
    assert_true(order_parse(&original, &content, "f", &problem));
    share_print(&token, &original);
    assert_true(string_starts(token.bytes, "ao1.3."));
    for (size_t at = 0; at <= token.size; at++) {
        schedule copy = {0};
        char was = token.bytes[at];
        if (was) token.bytes[at] = was == '1' ? '2' : '1';
        assert_int_equal(share_parse(&copy, token.bytes, &problem), !was);
        text_cut(&content, 0);
        order_print(&content, &copy);
        if (!was) assert_string_equal(content.bytes, whole);
        token.bytes[at] = 0;
        if (was) assert_false(share_parse(&copy, token.bytes, &problem));
        token.bytes[at] = was;
        schedule_free(&copy);
    }
    schedule_free(&original);
    text_free(&content);
    text_free(&token);
}

static const char *read_log(const char *content) {
    static text out;
    text in = {0};
    context context = {0};
    problem problem;
    text_add(&in, content);
    text_cut(&out, 0);
    if (log_parse(&context, &in, "log", &problem))
        order_print_inputs(&out, &context);
    else
        text_add(&out, problem.text);
    context_free(&context);
    text_free(&in);
    return text_string(&out);
}

TEST(a_log_gives_commands_checkpoints_and_stored_keys_in_time_order) {
    assert_string_equal(
        read_log(
            "\xef\xbb\xbf{\"node\": \"A\", \"key\": \"k\", \"hex\": \"0100\"}\r\n\r\n"
            "{\"time\": \"2026-03-01T12:00:00.5+08:00\", \"node\": \"A\", \"type\": \"Go\", \"_user\": 1}\r\n"
            "{\"Time\": \"2026-03-01 04:00:02Z\", \"NODE\": \"A\", \"type\": \"Go\", \"arguments\": {\"n\": "
            "2}, \"fields\": {\"n\": 2}}\r\n"
            "{\"time_us\": 7, \"node\": \"B\", \"digest\": \"00000000000000Ff\", \"type\": null}"),
        "\nstore     A \"k\" hex 0100\ncommand   A Go at 0ms\ncheckpoint B at 7us digest 00000000000000ff\n"
        "command   A Go at 1.5s {\"n\": 2}\ncheckpoint A at 1.5s {\"n\": 2}\n");
}

TEST(a_bad_log_line_is_reported_by_number) {
    assert_contains(read_log("\n\n{\"time\": \"1s\", \"node\": \"A\""),
                    "log:3: expected a JSON object, but the JSON is broken");
    assert_contains(read_log("{\"time\": 1500, \"node\": \"A\", \"type\": \"Go\"}"),
                    "log:1: \"time\" must be text with a unit");
    assert_contains(read_log("{\"time\": \"1s\", \"node\": \"A\", \"type\": \"Go\", \"argumnets\": {}}"),
                    "did you mean \"arguments\"?");
    assert_contains(read_log("{\"time\": \"1s\", \"node\": \"A\"}"), "\"type\" must be a name");
    assert_contains(read_log("{\"node\": \"A\", \"type\": \"Go\"}"), "needs one of \"time\" and \"time_us\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_line_prints_as_it_was_read),
        cmocka_unit_test(each_new_line_needs_version_2_and_prints_as_it_was_read),
        cmocka_unit_test(any_fault_survives_printing_and_parsing),
        cmocka_unit_test(files_as_people_save_and_type_them_mean_the_same),
        cmocka_unit_test(a_bad_line_is_named_with_its_cause),
        cmocka_unit_test(a_share_token_holds_the_whole_schedule_and_shows_any_damage),
        cmocka_unit_test(a_log_gives_commands_checkpoints_and_stored_keys_in_time_order),
        cmocka_unit_test(a_bad_log_line_is_reported_by_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
