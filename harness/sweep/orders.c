/* One run of a sweep of arrival orders. A chosen message is delivered as it arrives or else held, and each
 * delivery may release one that is held. That gives every order in exactly one way, and delays no message
 * more than the order needs. */
#include "sweep/sweep.h"

#include "sim/ending.h"
#include "sim/inject.h"
#include "sim/link.h"
#include "sim/point.h"
#include "sweep/influence.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

typedef enum standing { UNDER_WAY, HELD, RELEASED, DELIVERED } standing;

typedef struct shuffle {
    sweep *sweep;
    ao_world *world;
    standing standings[MAX_ORDERED_MESSAGES];
    event *events[MAX_ORDERED_MESSAGES];
} shuffle;

static uint64_t hash_of(const event *message) {
    return event_hash_on_route(message->route->hash, message->occurrence, message->copy);
}

static void drop_blanks(text *words) {
    size_t kept = 0;
    for (size_t at = 0; at < words->size; at++)
        if (words->bytes[at] != ' ') words->bytes[kept++] = words->bytes[at];
    text_cut(words, kept);
}

/* A pattern is a type, perhaps with "FROM->NODE" before it and "#OCCURRENCE" after it. */
static bool matches(const char *pattern, const swept_message *message) {
    text wanted = {0}, actual = {0};
    text_add(&wanted, pattern);
    if (strstr(pattern, "->")) text_format(&actual, "%s->%s", message->from, message->node);
    text_add(&actual, message->type);
    if (strchr(pattern, '#')) text_format(&actual, "#%u", message->occurrence);
    drop_blanks(&wanted);
    drop_blanks(&actual);
    bool same = !strcmp(text_string(&wanted), text_string(&actual)) ||
                !fnmatch(text_string(&wanted), text_string(&actual), 0);
    text_free(&wanted);
    text_free(&actual);
    return same;
}

static void list_message(void *self, point_kind kind, event *message) {
    (void)kind;
    sweep *sweep = ((shuffle *)self)->sweep;
    ao_world *world = ((shuffle *)self)->world;
    swept_message listed = {.occurrence = message->occurrence, .hash = hash_of(message)};
    snprintf(listed.from, sizeof listed.from, "%s", message->route->from_text);
    snprintf(listed.node, sizeof listed.node, "%s", message->route->node->config.name);
    snprintf(listed.type, sizeof listed.type, "%s", message->route->type_text);
    bool is_chosen = false;
    for (const char *patterns = sweep->request.types; !is_chosen && list_next(&patterns, &world->scratch);)
        is_chosen = matches(world->scratch.bytes, &listed);
    if (!is_chosen || faults_have_ended(world)) return;
    if (sweep->message_count < MAX_ORDERED_MESSAGES)
        sweep->messages[sweep->message_count++] = listed;
    else
        world_mistake(world, (ao_site){0},
                      "--orders: the run has more than %d such messages; name fewer, as in \"%s->%s %s #1\"",
                      MAX_ORDERED_MESSAGES, listed.from, listed.node, listed.type);
}

static void require_match(const sweep *sweep, ao_world *world, const char *pattern) {
    for (size_t at = 0; at < sweep->message_count; at++)
        if (matches(pattern, &sweep->messages[at])) return;
    if (strpbrk(pattern, "*#>") || require_handled(world, (ao_site){0}, pattern))
        world_mistake(world, (ao_site){0},
                      "--orders: before faults end, the run with no faults has no message \"%s\"", pattern);
}

/* The chosen messages are those of the run with no faults. A retry that a hold causes is not one of them. */
static void list_messages(trial *trial, shuffle *shuffle) {
    trial_begin(trial);
    point_choose_at(trial->world, POINT_ARRIVAL, 0);
    trial_finish_with(trial, (chooser){list_message, shuffle});
    text pattern = {0};
    for (const char *patterns = shuffle->sweep->request.types; list_next(&patterns, &pattern);)
        require_match(shuffle->sweep, trial->world, pattern.bytes);
    text_free(&pattern);
}

static size_t count_in_group(const shuffle *shuffle, size_t member, standing standing) {
    size_t count = 0;
    for (size_t at = 0; at < shuffle->sweep->message_count; at++)
        count += shuffle->sweep->groups[at] == shuffle->sweep->groups[member] &&
                 shuffle->standings[at] == standing;
    return count;
}

/* The run would repeat another's order, or break the contract. */
static void give_up(shuffle *shuffle) {
    shuffle->sweep->is_covering = false;
    world_cut_off(shuffle->world, "this order cannot happen");
}

static void arrive(shuffle *shuffle, size_t place, event *message) {
    shuffle->events[place] = message;
    bool must_wait = count_in_group(shuffle, place, RELEASED),
         may_wait = count_in_group(shuffle, place, UNDER_WAY) > 1;
    bool waits = must_wait || decisions_make(&shuffle->sweep->decisions, 1 + may_wait);
    shuffle->standings[place] = waits ? HELD : RELEASED;
    if (waits && !inject_hold(shuffle->world, message)) give_up(shuffle);
}

static void deliver(shuffle *shuffle, size_t place, event *message) {
    sweep *sweep = shuffle->sweep;
    if (shuffle->standings[place] != RELEASED) {
        give_up(shuffle); /* what it waited for never came */
        return;
    }
    shuffle->standings[place] = DELIVERED;
    sweep->delivered[sweep->delivered_count++] = (uint8_t)place;
    uint32_t held = (uint32_t)count_in_group(shuffle, place, HELD),
             may_wait = count_in_group(shuffle, place, UNDER_WAY) > 0;
    uint32_t choice = decisions_make(&sweep->decisions, MAX(held + may_wait, 1));
    for (size_t at = 0; at < sweep->message_count; at++) {
        if (sweep->groups[at] != sweep->groups[place] || shuffle->standings[at] != HELD || choice--) continue;
        shuffle->standings[at] = RELEASED;
        inject_hold_until(shuffle->world, shuffle->events[at], message);
        return;
    }
}

static void choose(void *self, point_kind kind, event *message) {
    shuffle *shuffle = self;
    if (event_task(message) != TASK_MESSAGE) return;
    uint64_t hash = hash_of(message);
    for (size_t at = 0; at < shuffle->sweep->message_count; at++)
        if (shuffle->sweep->messages[at].hash == hash)
            (kind == POINT_ARRIVAL ? arrive : deliver)(shuffle, at, message);
}

void sweep_run_order(trial *trial, sweep *sweep) {
    ao_world *world = trial->world;
    shuffle shuffle = {.sweep = sweep, .world = world};
    if (!sweep->decisions.fixed) list_messages(trial, &shuffle);
    if (!sweep->decisions.fixed && world->verdict->status == VERDICT_ERROR) return;
    if (!sweep->decisions.fixed) influence_join_groups(sweep, world);
    size_t routes = world->links->routes.count;
    sweep->delivered_count = 0;
    journal_empty(trial->runner->monitor.journal);
    trial_begin(trial);
    point_choose_at(world, POINT_ARRIVAL, 0);
    point_choose_at(world, POINT_HANDLER, 0);
    trial_finish_with(trial, (chooser){choose, &shuffle});
    if (world->links->routes.count != routes) sweep->has_regrouped = influence_join_groups(sweep, world);
}
