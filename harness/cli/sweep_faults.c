/* `sweep --faults K`: every schedule with up to K faults, fewest first, and the account of what that covered.
 */
#include "cli/sweeping.h"
#include "report/json.h"
#include "sim/model.h"

#include <inttypes.h>

static swept_lengths given_or_decades(swept_lengths lengths) {
    if (lengths.count) return lengths;
    for (int64_t length_us = AO_MS(1); length_us <= MAX_TIME_US; length_us *= 10)
        lengths.us[lengths.count++] = length_us;
    return lengths;
}

/* In one scenario or in all. False if it did not get to the end. */
static bool sweep_with(sweeping *sweeping, unsigned faults, uint64_t *covered) {
    const ao_model *model = sweeping->invocation->program.model;
    bool all = sweeping->summary->all_scenarios;
    sweeping->state->request.faults = faults;
    for (size_t at = 0; at < (all ? model_scenario_count(model) : 1); at++) {
        context *context = &sweeping->source.schedule.context;
        if (all || !context->scenario) context->scenario = name_of(model_scenario(model, at)->name);
        sweeping_start(sweeping);
        while (sweeping_continue(sweeping) && !sweeping->summary->failures) continue;
        *covered += sweeping->state->covered;
        if (!sweeping->state->is_done) return false;
    }
    return true;
}

static json_t *print_lengths(text *out, const char *label, const swept_lengths *lengths, const char *use) {
    json_t *list = json_array();
    text_format(out, "   %-13s", label);
    for (size_t at = 0; at < lengths->used; at++) {
        text_add(out, at ? ", " : "");
        text_add_duration(out, lengths->us[at]);
        json_append(list, json_integer(lengths->us[at]));
    }
    text_format(out, "%s\n", lengths->used ? use : "none");
    return list;
}

static void print_scope(text *out, sweeping *sweeping) {
    const sweep_request *request = &sweeping->state->request;
    json_t *json = sweeping->invocation->json;
    text_format(out, "   %-13s%" PRIu64 "\n", "workload", sweeping->source.schedule.context.workload);
    json_put(json, "lags_us",
             print_lengths(out, "lags", &request->lags, " (of messages, duplicates and timers)"));
    json_put(json, "downtimes_us",
             print_lengths(out, "downtimes", &request->downtimes, " (or as long as the contract allows)"));
    text_add(
        out,
        "   holds        until each later delivery at the node, and for as long as the contract allows\n"
        "   outages      crashes after each effect; crashes, pauses and cuts from all peers at the start,\n"
        "                and after each instant at which the node works\n");
}

void sweep_faults(sweeping *sweeping, text *covered) {
    const flags *flags = &sweeping->invocation->flags;
    const context *context = &sweeping->source.schedule.context;
    sweeping->summary->all_scenarios = !context->scenario && !context->own_commands;
    sweeping->state->request.lags = given_or_decades(flags->lags);
    sweeping->state->request.downtimes = given_or_decades(flags->downtimes);
    uint64_t most_faults = has_flag(sweeping->invocation, FLAG_FAULTS) ? flags->faults : 1;
    json_t *counts = json_array();
    bool is_whole = true;
    text_add(covered, "\n");
    for (unsigned faults = 0; faults <= most_faults && is_whole; faults++) {
        uint64_t count = 0;
        is_whole = sweep_with(sweeping, faults, &count);
        text_format(covered, "   %u %-11s%s", faults, faults == 1 ? "fault" : "faults",
                    is_whole && count != 1 ? "all " : "");
        text_add_counted(covered, count, "schedule");
        text_add(covered, is_whole                      ? count == 1 ? " passes\n" : " pass\n"
                          : sweeping->summary->failures ? ", up to the first that fails\n"
                                                        : " so far, and not the rest\n");
        json_append(counts, json_integer((json_int_t)count));
    }
    json_put(sweeping->invocation->json, "schedules", counts);
    print_scope(covered, sweeping);
}
