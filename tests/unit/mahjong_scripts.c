/* Scripted tests of the mahjong model: its resend rule, reconnecting in each phase, and its phase-by-panel
 * matrix. */
#include <anyorder/script.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

static void fail_test(ao_site site, const char *report, void *user) {
    (void)user;
    fputs(report, stderr);
    _fail(site.file, site.line);
}

static ao_script *open_match(void) {
    return ao_script_open(ao_program_model(), .scenario = "match", .horizon_us = AO_SECONDS(120),
                          .on_failure = fail_test);
}

static void finish(ao_script *script) {
    ao_script_finish(script);
    ao_script_close(script);
}

static bool has_sent_settlements(ao_script *script, void *unused) {
    (void)unused;
    return ao_script_count(script, "SCENE->GS Settle") > 0;
}

TEST(a_settlement_is_resent_four_times_five_seconds_apart_and_then_at_login) {
    ao_script *script = open_match();
    ao_script_drop(script, "SCENE->GS Settle", 4 * 5);
    ao_script_run_until(script, has_sent_settlements, NULL);
    for (int resends = 0; resends < 4; resends++) {
        ao_script_run_for(script, AO_SECONDS(5) - 1);
        ao_expect_int(script, ao_script_count(script, "SCENE->GS Settle"), 4 + 4 * resends);
        ao_script_run_for(script, 1);
        ao_expect_int(script, ao_script_count(script, "SCENE->GS Settle"), 8 + 4 * resends);
    }
    ao_script_run_for(script, AO_SECONDS(60));
    ao_expect_int(script, ao_script_count(script, "SCENE->GS Settle"), 20);
    ao_expect_int(script, ao_timer_count(ao_find("SCENE"), .name = "Resend"), 0);

    ao_script_command(script, "CLIENT1", "Login", "{}");
    ao_script_run_for(script, AO_SECONDS(1));
    ao_expect_int(script, ao_script_count(script, "SCENE->GS Settle"), 21);
    ao_expect_field(script, "SCENE.unacknowledged", "{12: 4, 13: 4, 14: 4}");
    ao_script_command(script, "CLIENT2", "Login", "{}");
    ao_script_command(script, "CLIENT3", "Login", "{}");
    ao_script_command(script, "CLIENT4", "Login", "{}");
    finish(script);
}

TEST(a_resend_after_a_lost_acknowledgement_and_a_restart_pays_nothing) {
    ao_script *script = open_match();
    ao_script_drop(script, "GS->SCENE SettleAck", 4);
    ao_script_run_for(script, AO_SECONDS(2));
    unsigned paid = ao_script_snapshot(script);
    ao_script_crash(script, "GS");
    ao_script_restart(script, "GS");
    ao_script_run_events(script, "GS->SCENE SettleAck", 4);
    ao_expect_int(script, ao_script_count(script, "SCENE timer Resend"), 4);
    ao_expect_text(script, ao_script_diff(script, paid, "GS.players"), "");
    finish(script);
}

static const struct {
    const char *phase, *panels;
} matrix[] = {
    {"loading", "{\"loading\"}"},
    {"dealing", "{\"table\"}"},
    {"exchanging", "{\"table\", \"exchange\"}"},
    {"voiding", "{\"table\", \"void\"}"},
    {"playing", "{\"table\", \"actions\"}"}, /* player 1 deals, and so has the first turn */
    {"settling", "{\"table\"}"},             /* only EndGame brings the result */
    {"waiting", "{\"table\", \"result\"}"},
};
enum { PHASES = sizeof matrix / sizeof *matrix };

/* EndGame may come a moment after the snapshot, at the same instant. */
static void run_into_phase(ao_script *script, const char *phase) {
    ao_script_run_until_field(script, "CLIENT1.phase", phase);
    ao_script_run_for(script, 0);
}

TEST(each_phase_shows_its_panels) {
    ao_script *script = open_match();
    ao_expect_field(script, "CLIENT1.screen.panels", "{\"lobby\", \"reconnecting\"}");
    ao_script_run_until_field(script, "CLIENT1.connection", "online");
    ao_expect_field(script, "CLIENT1.screen.panels", "{\"matching\"}");
    for (int at = 0; at < PHASES; at++) {
        run_into_phase(script, matrix[at].phase);
        ao_expect_field(script, "CLIENT1.screen.panels", matrix[at].panels);
    }
    ao_script_finish(script);
    ao_expect_field(script, "CLIENT1.screen.panels", "{\"lobby\", \"result\"}");
    ao_script_close(script);
}

TEST(reconnecting_in_any_phase_ends_as_the_undisturbed_game_does) {
    ao_script *calm = open_match();
    ao_script_finish(calm);
    for (int at = 0; at < PHASES; at++) {
        ao_script *script = open_match();
        run_into_phase(script, matrix[at].phase);
        ao_script_command(script, "CLIENT1", "Reconnect", "{\"phase\": \"%s\"}", matrix[at].phase);
        ao_script_run_for(script, 0);
        ao_expect_field(script, "CLIENT1.connection", "offline");
        ao_script_run_until_field(script, "CLIENT1.connection", "online");
        ao_script_finish(script);
        ao_expect_field(script, "CLIENT1", ao_script_field(calm, "CLIENT1"));
        ao_expect_field(script, "GS.players", ao_script_field(calm, "GS.players"));
        ao_script_close(script);
    }
    ao_script_close(calm);
}

TEST(a_client_that_restarts_in_any_phase_changes_nothing) {
    for (int at = 0; at < PHASES; at++) {
        ao_script *script = open_match();
        run_into_phase(script, matrix[at].phase);
        ao_script_crash(script, "CLIENT1");
        ao_script_run_for(script, AO_MS(30));
        ao_script_restart(script, "CLIENT1");
        ao_expect_field(script, "CLIENT1.phase", "none");
        finish(script);
    }
}

TEST(no_order_breaks_the_correct_model) {
    ao_expect_no_failure(2000, ao_program_model(), .on_failure = fail_test);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_settlement_is_resent_four_times_five_seconds_apart_and_then_at_login),
        cmocka_unit_test(a_resend_after_a_lost_acknowledgement_and_a_restart_pays_nothing),
        cmocka_unit_test(each_phase_shows_its_panels),
        cmocka_unit_test(reconnecting_in_any_phase_ends_as_the_undisturbed_game_does),
        cmocka_unit_test(a_client_that_restarts_in_any_phase_changes_nothing),
        cmocka_unit_test(no_order_breaks_the_correct_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
