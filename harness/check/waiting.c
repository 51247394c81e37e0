/* Follows each handler from one wait to the next, and compares where it is left with the reference run. */
#include "check/waiting.h"

#include "check/checks.h"
#include "sim/command.h"
#include "sim/contract.h"
#include "sim/ending.h"
#include "sim/event.h"

/* Only running a loop shows whether it ends. It gets this many events past the settle time, or this share of
 * max_events if that is more; and it is called stuck only if it went round that often itself. */
enum { LOOP_EVENTS = 25000, LOOP_SHARE = 40, STUCK_ROUNDS = 100 };

typedef struct waiter {
    ao_node *node;
    ao_wait wait; /* its latest */
    ao_site site;
    const char *origin; /* the type of the event that began it */
    int64_t started_us, waits_since_us;
    int64_t usual_us; /* when it started, or was last at a usual place */
    uint64_t marked_place;
    uint32_t rounds, late_rounds; /* its waits, and those after the settle time */
    uint32_t resumed_step;
    size_t position;          /* among the open ones, from 1; 0 if it is not waiting */
    bool has_looped, is_back; /* it has come back to a place: ever, and with this wait */
    bool polls, is_usual;
} waiter;

KEY_SPACE(waiters);

static waiter *find_waiter(ao_node *node, uint64_t task) {
    return run_entry(node->world, table_key(&waiters, hash_pair(node->index, task)), sizeof(waiter));
}

static bool is_loop(const waits *waits, uint64_t place) {
    FOR_EACH(loop, waits->loops)
        if (*loop == place) return true;
    return false;
}

static bool is_usual(const waits *waits, const ao_wait *wait, bool needs_home) {
    for (size_t at = 0; waits->usual && at < waits->usual->count; at++) {
        const wait_place *place = &waits->usual->places[at];
        if ((place->hash == wait->place || place->hash == wait->likeness) && (place->is_home || !needs_home))
            return true;
    }
    return !needs_home && is_loop(waits, wait->place);
}

static wait_place *visit_place(waits *waits, uint64_t hash, int64_t at_us) {
    size_t at = 0;
    while (at < waits->visited.count && waits->visited.items[at].hash != hash) at++;
    if (at == waits->visited.count) vector_push(waits->visited, (wait_place){.hash = hash});
    waits->visited.items[at].last_us = at_us;
    return &waits->visited.items[at];
}

/* The middle of the time that the run has had to settle. What began before it is no longer just in progress.
 */
static int64_t halfway_us(const ao_world *world) {
    int64_t overtime_us = MAX(world_now(world) - world->clock->end_us, 0);
    return world->clock->end_us + overtime_us - MAX(settle_time_us(world), overtime_us) / 2;
}

static bool is_long_wait(const waiter *waiter) {
    return !waiter->wait.has_timeout && waiter->waits_since_us <= halfway_us(waiter->node->world);
}

static bool keeps_retrying(const waiter *waiter) {
    int64_t halfway = halfway_us(waiter->node->world);
    bool loops = waiter->is_back || (waiter->has_looped && waiter->waits_since_us > halfway);
    return loops && !waiter->is_usual && waiter->usual_us <= halfway;
}

/* ---- During the run ---- */

static void close_wait(waits *waits, waiter *closed) {
    waiter *last = waits->open.items[--waits->open.count];
    waits->open.items[closed->position - 1] = last;
    last->position = closed->position;
    closed->position = 0;
    waits->polls -= closed->polls;
}

/* Brent's way to find a cycle: the place is marked anew after twice as many rounds each time. */
static void count_round(waiter *waiter, uint64_t place) {
    waiter->is_back = waiter->rounds && (place == waiter->wait.place || place == waiter->marked_place);
    waiter->has_looped |= waiter->is_back;
    waiter->rounds++;
    if (!(waiter->rounds & (waiter->rounds - 1))) waiter->marked_place = place;
}

/* A loop that only this run has, and that is not clearly stuck, goes on until the run is cut off. */
static void count_late_round(ao_world *world, waits *waits, waiter *waiter) {
    uint32_t max_events = world->contract->max_events;
    if (!waits->last_step)
        waits->last_step =
            MIN(world->run.steps + MAX(LOOP_EVENTS, max_events / LOOP_SHARE), max_events - max_events / 10);
    waiter->late_rounds++;
    world->verdict->has_late_loop = true;
    if (waiter->polls || (world->run.steps < waits->last_step && world_now(world) < MAX_TIME_US)) return;
    waits->is_given_up |=
        !waits->usual || waiter->is_usual || (keeps_retrying(waiter) && waiter->late_rounds >= STUCK_ROUNDS);
}

void ao_wait_begin(ao_site site, ao_node *node, ao_wait wait) {
    if (!require_handler_of(node, site, "ao_wait_begin") || !world_counts(node->world)) return;
    ao_world *world = node->world;
    waits *waits = &world->checks->waits;
    int64_t now_us = world_now(world);
    waiter *self = find_waiter(node, wait.task);
    if (self->position) close_wait(waits, self);
    /* A task that did anything else in between, such as lie in a pool, has begun other work. */
    if (!self->node || self->resumed_step != world->run.steps) {
        const route *route = world->run.event->route;
        *self = (waiter){.node = node,
                         .site = route->handler->site,
                         .origin = ao_intern(route->id.kind == EVENT_START ? "start" : route->type_text),
                         .started_us = now_us,
                         .usual_us = now_us};
    }
    /* Tail calls can leave no frame but the handler's own. */
    if (site.file) self->site = site;
    if (!site.file) wait.place = hash_pair(wait.place, hash_text(self->origin, 0));
    if (!wait.likeness) wait.likeness = wait.place;
    if (self->is_usual) self->usual_us = now_us;
    count_round(self, wait.place);
    self->wait = wait;
    self->waits_since_us = now_us;
    self->is_usual = is_usual(waits, &wait, false);
    self->polls = wait.has_timeout && is_loop(waits, wait.place);
    waits->polls += self->polls;
    vector_push(waits->open, self);
    self->position = waits->open.count;
    if (!waits->usual) visit_place(waits, wait.place, now_us);
    if (wait.has_timeout && now_us > world->clock->end_us) count_late_round(world, waits, self);
    run_limit_memory(world);
}

void ao_wait_end(ao_node *node, uint64_t task) {
    if (!require_run(node, (ao_site){0}, "ao_wait_end")) return;
    waiter *self = find_waiter(node, task);
    if (!self->position) return;
    close_wait(&node->world->checks->waits, self);
    self->resumed_step = node->world->run.steps;
}

void waits_crash(ao_node *node) {
    waits *waits = &node->world->checks->waits;
    for (size_t at = waits->open.count; at--;) {
        waiter *lost = waits->open.items[at];
        if (lost->node != node) continue;
        close_wait(waits, lost);
        lost->node = NULL;
    }
}

/* Later handlers are left out, since a loop with no end may start one in each round. */
static bool has_work_left(const waits *waits, const waiter *waiter) {
    const ao_world *world = waiter->node->world;
    if (is_loop(waits, waiter->wait.place) || is_long_wait(waiter)) return false;
    if (world->clock->periodic_timers) return waits->usual && keeps_retrying(waiter);
    return waiter->started_us <= world->clock->end_us && (waiter->wait.has_timeout || waiter->has_looped);
}

bool waits_may_run_on(const ao_world *world) {
    const waits *waits = &world->checks->waits;
    if (waits->is_given_up) return false;
    if (!world->clock->periodic_timers && !waits->polls) return true;
    FOR_EACH(waiter, waits->open)
        if (has_work_left(waits, *waiter)) return true;
    return false;
}

/* ---- At its end ---- */

static bool learn_loop(waits *waits, uint64_t place) {
    if (is_loop(waits, place)) return false;
    vector_push(waits->loops, place);
    return true;
}

bool waits_learn_loops(ao_world *world) {
    waits *waits = &world->checks->waits;
    if (!waits->is_given_up) return false;
    bool is_new = false;
    FOR_EACH(place, waits->visited)
        if (place->last_us > halfway_us(world)) is_new |= learn_loop(waits, place->hash);
    FOR_EACH(waiter, waits->open)
        if ((*waiter)->wait.has_timeout) is_new |= learn_loop(waits, (*waiter)->wait.place);
    return is_new;
}

usual_waits waits_keep_usual(ao_world *world, arena *arena) {
    waits *waits = &world->checks->waits;
    bool is_idle = clock_is_idle(world->clock);
    bool has_settled = !is_idle && world_now(world) <= world->clock->end_us;
    size_t kept = 0;
    FOR_EACH(place, waits->visited)
        if (has_settled && place->last_us > halfway_us(world)) waits->visited.items[kept++] = *place;
    waits->visited.count = kept;
    FOR_EACH(waiter, waits->open) {
        bool is_home = is_idle || (*waiter)->started_us <= halfway_us(world);
        visit_place(waits, (*waiter)->wait.place, 0)->is_home |= is_home;
        visit_place(waits, (*waiter)->wait.likeness, 0)->is_home |= is_home;
    }
    size_t count = waits->visited.count;
    return (usual_waits){count ? arena_copy(arena, waits->visited.items, count * sizeof(wait_place)) : NULL,
                         count};
}

static void fail(const waiter *stuck, bool is_retrying) {
    text since = {0};
    text_add_duration(&since, is_retrying ? stuck->usual_us : stuck->waits_since_us);
    world_fail(
        stuck->node->world, FAILURE_STUCK, stuck->wait.name ? stuck->wait.name : stuck->origin, stuck->site,
        "%s has been %s here since %s, in its handler of %s; the run with no faults leaves none waiting here",
        stuck->node->config.name, is_retrying ? "waiting again and again" : "waiting", since.bytes,
        stuck->origin);
    text_free(&since);
}

void waits_check_at_end(ao_world *world) {
    const waits *waits = &world->checks->waits;
    if (!waits->open.count || !waits->usual) return;
    bool is_idle = clock_is_idle(world->clock);
    const waiter *first = NULL;
    FOR_EACH(each, waits->open) {
        const waiter *waiter = *each;
        bool has_had_its_time = world->contract->settle_us != UNSTATED || waiter->late_rounds >= STUCK_ROUNDS;
        bool is_stuck = is_idle || is_long_wait(waiter) ? !is_usual(waits, &waiter->wait, true)
                                                        : keeps_retrying(waiter) && has_had_its_time;
        if (is_stuck && (!first || waiter->started_us < first->started_us)) first = waiter;
    }
    if (first) fail(first, !is_idle && !is_long_wait(first));
}

void waits_begin_run(waits *waits) {
    waits->usual = NULL;
    waits->open.count = waits->visited.count = 0;
    waits->polls = waits->last_step = 0;
    waits->is_given_up = false;
}

void waits_free(waits *waits) {
    vector_free(waits->loops);
    vector_free(waits->open);
    vector_free(waits->visited);
}
