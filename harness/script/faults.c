/* The verbs that add faults to a live run. */
#include "schedule/order.h"
#include "script/script.h"
#include "sim/ending.h"
#include "sim/given.h"
#include "sim/inject.h"
#include "sim/interpreter.h"
#include "sim/outage.h"

#include <limits.h>

#define HORIZON_HINT "faults end at the horizon, which .horizon_us can move"

static bool apply(ao_script *script, const rule *rule, event *message) {
    if (rule->kind == FAULT_HOLD) vector_push(script->held, event_refer(message));
    return inject(script->world, message, rule->kind, rule->length_us, 0);
}

static void apply_rules(ao_script *script, event *message) {
    ao_world *world = script->world;
    bool is_over = faults_have_ended(world);
    FOR_EACH(rule, script->rules) {
        if (message->delayed || message->chosen) return;
        if (!rule->left || !pattern_matches(&rule->pattern, message) ||
            (is_over && rule->kind == FAULT_HOLD && rule->used))
            continue;
        rule->left--;
        rule->used++;
        if (inject_may(world, message, rule->kind) &&
            rule->length_us > inject_longest_us(world, message, rule->kind))
            world_mistake(world, rule->site,
                          "the %s of \"%s\" is outside the fault contract: it would outlast max_delay_us or "
                          "the horizon",
                          fault_rows[rule->kind].keyword, rule->pattern.text);
        else if (!apply(script, rule, message))
            world_mistake(world, rule->site, "the %s of \"%s\" is outside the fault contract: %s",
                          fault_rows[rule->kind].keyword, rule->pattern.text,
                          is_over ? in_models_words(HORIZON_HINT)
                                  : "its link does not allow it, or its budget is spent");
    }
}

void script_choose(void *self, point_kind kind, event *event) {
    ao_script *script = self;
    if (kind == POINT_ARRIVAL) {
        apply_rules(script, event);
        return;
    }
    script->last_event = event_identity(event);
    script->awaited_count += script->awaited && pattern_matches(script->awaited, event);
}

static bool parse_messages(ao_script *script, pattern *pattern, const char *messages) {
    if (!script_begin_verb(script) || !pattern_parse(pattern, script->world, script->site, messages))
        return false;
    if (pattern->event.kind != EVENT_MESSAGE)
        world_mistake(script->world, script->site, "\"%s\" must name messages, as in \"A->B Type\"",
                      messages);
    return pattern->event.kind == EVENT_MESSAGE;
}

static void add_rule(ao_script *script, const char *messages, rule rule) {
    rule.site = script->site;
    if (parse_messages(script, &rule.pattern, messages)) vector_push(script->rules, rule);
    script_end_verb(script);
}

void(ao_script_drop)(ao_script *script, const char *messages, unsigned count) {
    add_rule(script, messages, (rule){.kind = FAULT_DROP, .left = count});
}

void(ao_script_lag)(ao_script *script, const char *messages, int64_t by_us) {
    add_rule(script, messages, (rule){.kind = FAULT_LAG, .left = 1, .length_us = by_us});
}

void(ao_script_duplicate)(ao_script *script, const char *messages, int64_t after_us) {
    add_rule(script, messages, (rule){.kind = FAULT_DUPLICATE, .left = 1, .length_us = after_us});
}

void(ao_script_hold)(ao_script *script, const char *messages) {
    add_rule(script, messages, (rule){.kind = FAULT_HOLD, .left = UINT_MAX});
}

void(ao_script_release)(ao_script *script, const char *messages) {
    pattern pattern;
    if (parse_messages(script, &pattern, messages)) {
        size_t released = 0;
        FOR_EACH(rule, script->rules)
            if (rule->kind == FAULT_HOLD &&
                !memcmp(&rule->pattern.event, &pattern.event, sizeof pattern.event))
                rule->left = 0;
        FOR_EACH(reference, script->held) {
            event *held = event_follow(*reference);
            if (!held || !held->held || !pattern_matches(&pattern, held)) continue;
            inject_release(script->world, held);
            released++;
        }
        if (!released)
            world_mistake(script->world, script->site, "no message that matches \"%s\" is being held",
                          messages);
    }
    script_end_verb(script);
}

void(ao_script_crash)(ao_script *script, const char *name) {
    ao_world *world = script->world;
    ao_node *node = script_begin_verb(script) ? require_node(world, script->site, name) : NULL;
    size_t fired = 0;
    if (node) {
        outage *outage = outage_make(world, &(fault){.kind = FAULT_CRASH,
                                                     .event.node = node->name,
                                                     .at_us = world_now(world),
                                                     .length_us = MAX_TIME_US});
        outage->fired = &fired;
        inject_now(world, outage);
        outage->fired = NULL;
    }
    if (node && !fired)
        world_mistake(world, script->site, "%s cannot crash now: %s", name,
                      in_models_words(node->outage                       ? "it is down or paused already"
                                      : !(node->config.allow & AO_CRASH) ? "it would need AO_CRASH"
                                      : faults_have_ended(world)         ? HORIZON_HINT
                                                                         : "max_crashes is spent"));
    script_end_verb(script);
}

void(ao_script_restart)(ao_script *script, const char *name) {
    ao_node *node = script_begin_verb(script) ? require_node(script->world, script->site, name) : NULL;
    script->has_restarted = true;
    if (node && node->outage && node->outage->end)
        inject_recovery(script->world, node->outage);
    else if (node)
        world_mistake(script->world, script->site, "%s is not down%s", name,
                      node->outage ? " by a fault: the model has stopped it" : "");
    script_end_verb(script);
}

void(ao_script_fault)(ao_script *script, const char *line) {
    if (!script_begin_verb(script)) return;
    faults parsed = {0};
    problem problem;
    if (!order_parse_faults(&parsed, arena_text(&script->arena, line ? line : ""), &problem))
        world_mistake(script->world, script->site, "%s", problem.text);
    FOR_EACH(fault, parsed) {
        fault->line = script->site.line;
        if (fault_is_timed(fault) && fault->at_us < world_now(script->world))
            world_mistake(script->world, script->site, "that time has passed");
        if (fault->kind == FAULT_MOVE)
            world_mistake(
                script->world, script->site,
                "a command is moved before its run begins; a script gives its own commands when it likes");
        if (script->world->run.stopped) break;
        given_add(script->world, fault, script->site.file);
        vector_push(script->fault_sites, script->site);
    }
    vector_free(parsed);
    script_end_verb(script);
}
