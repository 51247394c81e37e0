/* The verbs that move a script's clock. */
#include "script/script.h"
#include "sim/command.h"
#include "sim/contract.h"
#include "sim/ending.h"
#include "sim/loop.h"
#include "sim/random.h"
#include "sim/record_text.h"

#include <string.h>

const char *(ao_script_step)(ao_script *script) {
    bool stepped = script_begin_verb(script) && world_step(script->world);
    if (!script_end_verb(script) || !stepped) return NULL;
    text *name = &script->world->scratch;
    text_cut(name, 0);
    event_print(name, &script->last_event);
    return arena_text(&script->arena, name->bytes);
}

void(ao_script_run_for)(ao_script *script, int64_t duration_us) {
    if (!script_begin_verb(script)) return;
    ao_world *world = script->world;
    if (duration_us < 0 || duration_us > MAX_TIME_US - world_now(world)) {
        world_mistake(world, script->site, "the clock only goes forward, and no further than 1000000000s");
    } else {
        int64_t until_us = world_now(world) + duration_us;
        world_advance(world, until_us, world->contract->max_events + 1);
        if (world_is_within_limit(world)) world->clock->now_us = until_us;
        if (until_us >= world->clock->end_us) world->clock->end_us = until_us + settle_time_us(world);
    }
    script_end_verb(script);
}

/* Whether the condition came to hold. A condition may use the reading verbs, which move the script's site. */
static bool run_until(ao_script *script, bool (*condition)(ao_script *script, void *argument),
                      void *argument) {
    ao_site site = script->site;
    bool holds = false;
    while (script_enter(script) && !script->world->run.stopped && !(holds = condition(script, argument)) &&
           script_enter(script) && world_step(script->world))
        continue;
    /* What follows a handler, such as a node's start, may have been the last thing to happen. */
    if (!holds && script_enter(script) && !script->world->run.stopped) holds = condition(script, argument);
    script->site = site;
    return !script_end_verb(script) || holds;
}

void(ao_script_run_until)(ao_script *script, bool (*condition)(ao_script *script, void *argument),
                          void *argument) {
    if (script_begin_verb(script) && !run_until(script, condition, argument))
        script_fail(script, script->site, "the run ended, and the condition never held");
}

static bool has_enough_events(ao_script *script, void *count) {
    return script->awaited_count >= *(const unsigned *)count;
}

void(ao_script_run_events)(ao_script *script, const char *events, unsigned count) {
    if (!script_begin_verb(script)) return;
    pattern *pattern = arena_take(&script->arena, sizeof *pattern);
    script->awaited = pattern_parse(pattern, script->world, script->site, events) ? pattern : NULL;
    script->awaited_count = 0;
    if (!run_until(script, has_enough_events, &count))
        script_fail(script, script->site,
                    "the run ended before enough of \"%s\" were handled\n   expected  %u\n   actual    %u",
                    events, count, script->awaited_count);
    script->awaited = NULL;
}

typedef struct wanted_field {
    const char *path, *value, *actual;
} wanted_field;

static bool has_field(ao_script *script, void *argument) {
    wanted_field *wanted = argument;
    wanted->actual = (ao_script_field)(script, wanted->path);
    return wanted->actual && wanted->value ? !strcmp(wanted->actual, wanted->value)
                                           : wanted->actual == wanted->value;
}

void(ao_script_run_until_field)(ao_script *script, const char *path, const char *value) {
    wanted_field wanted = {path, value, NULL};
    if (script_begin_verb(script) && !run_until(script, has_field, &wanted))
        script_fail(script, script->site,
                    "the run ended before %s was as expected\n   expected  %s\n   actual    %s", path,
                    value ? value : "(absent)", wanted.actual ? wanted.actual : "(absent)");
}

/* A fault that never fired would leave the test passing without what it is about. */
static void require_all_used(ao_script *script) {
    FOR_EACH(rule, script->rules)
        if (rule->kind == FAULT_HOLD ? !rule->used : rule->left)
            script_fail(script, rule->site,
                        "the %s of \"%s\" met %u messages, which is fewer than it asked for",
                        fault_rows[rule->kind].keyword, rule->pattern.text, rule->used);
    FOR_EACH(draw, script->draws)
        if (random_is_forced(draw->node, draw->stream))
            script_fail(script, draw->site, "%s never drew the value that was forced on \"%s\"",
                        ao_name(draw->node), name_text(draw->stream));
    trace trace = {0};
    trace_read(&trace, script->runner.monitor.journal);
    const record *stale = NULL;
    FOR_EACH(record, trace.records)
        if (!stale && record->kind == RECORD_STALE && record->number < script->fault_sites.count &&
            !(record->detail == STALE_ENDED_EARLY && script->has_restarted))
            stale = record;
    ao_site site = stale ? script->fault_sites.items[stale->number] : script->site;
    text *words = &script->world->scratch;
    text_cut(words, 0);
    if (stale) record_print(words, stale);
    const char *why = stale ? arena_text(&script->arena, words->bytes) : NULL;
    bool is_shortened = stale && stale->detail >= STALE_SHORTENED;
    trace_free(&trace);
    if (why)
        script_fail(script, site, "this fault %s: %s", is_shortened ? "was cut short" : "never fired", why);
}

void(ao_script_finish)(ao_script *script) {
    if (!script_begin_verb(script)) return;
    if (script->has_own_inputs) trial_skip_reference(&script->trial, script->trial.horizon_us);
    trial_finish(&script->trial);
    script->has_finished = true;
    if (script_end_verb(script)) require_all_used(script);
}
