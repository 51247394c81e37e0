/* A scripted test of whole_api.c that uses the whole API for scripts, as first released. Never edit it. */
#include <anyorder/host.h>
#include <anyorder/script.h>

#include <stdio.h>
#include <stdlib.h>

static void give_up(ao_site site, const char *report, void *user) {
    fprintf(user, "%s:%d: %s\n", site.file, site.line, report);
    exit(1);
}

static void draw(ao_node *node, void *drawn) {
    *(uint64_t *)drawn = ao_random(node, "forced", 100);
}

static bool is_late(ao_script *script, void *argument) {
    return script && ao_now() >= *(int64_t *)argument;
}

int main(int argc, char **argv) {
    if (argc > 1) return ao_main(ao_program_model(), argc, argv);
    ao_script *script = ao_script_open(ao_program_model(), .scenario = "day", .set = "price=5", .workload = 1,
                                       .without_commands = true, .horizon_us = AO_SECONDS(2),
                                       .on_failure = give_up, .user = stderr);
    ao_expect_text(script, ao_script_step(script), "till timer Open #1");
    ao_script_drop(script, "caller->echo Echo", 1);
    ao_script_lag(script, "echo->caller *", AO_MS(1));
    ao_script_duplicate(script, "till->ledger Pay", AO_MS(1));
    ao_script_hold(script, "ledger->db *");
    ao_script_fault(script, "pause till at 500ms for 1ms");
    unsigned before = ao_script_snapshot(script);
    ao_script_command(script, "till", "Sell", "{\"id\": %d, \"to\": \"ann\"}", 1);
    ao_script_run_until_field(script, "ledger.sold", "1");
    ao_script_run_for(script, AO_MS(10));
    ao_expect_text(script, ao_script_diff(script, before, "till"), "till.sold 0 -> 1\n");
    ao_script_release(script, "ledger->db *");
    ao_script_run_events(script, "db->ledger Saved", 1);

    ao_script_crash(script, "ledger");
    ao_script_inject(script, "till", "ledger", "Pay", (int64_t[]){1, 5}, 16);
    ao_script_restart(script, "ledger");
    uint64_t drawn = 0;
    ao_script_force_random(script, "till", "forced", 42);
    ao_script_call(script, "till", draw, &drawn);
    ao_expect_int(script, drawn, 42);
    ao_script_run_until(script, is_late, &(int64_t){AO_MS(50)});
    ao_script_finish(script);
    ao_expect_int(script, ao_script_count(script, "caller->echo Echo"), 2);
    ao_expect_field(script, "caller.visits", "30");
    ao_expect_text(script, ao_script_field(script, "till.note"), "open");
    ao_script_close(script);
    return !ao_expect_no_failure(500, ao_program_model());
}
