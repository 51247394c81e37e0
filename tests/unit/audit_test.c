/* Each of the simulator's assertions fires when its invariant is broken, and never as a finding. */
#include "bench.h"
#include "sim/contract.h"
#include "sim/message.h"

static void (*damage)(ao_world *world);

static void start(ao_node *node) {
    for (int count = 0; count < 3; count++) ao_send(node, "B", "Ping", NULL, 0);
    ao_timer_set(node, "Tick", .after_us = AO_MS(5));
}

static void ping(ao_node *node, const ao_message *message) {
    (void)message;
    if (node->world->run.steps == 2 && node->world->tracer->monitor.level && !node->world->run.stopped)
        damage(node->world);
}

static void tick(ao_node *node, const ao_message *message) {
    (void)message;
    ao_assert(!node->world->tracer->monitor.level, "no finding comes after", "it did");
}

static void setup(ao_world *world) {
    ao_on(ao_add_node(world, "A", .start = start), "Tick", tick);
    ao_on(ao_add_node(world, "B", .allow = AO_CRASH), "Ping", ping);
    ao_link(world, .ordered = true, .allow = AO_LOSE);
    ao_contract(world, .max_drops = 1, .max_crashes = 1);
}

static void run_backwards(ao_world *world) {
    event_schedule(world, ao_find("A")->timers, 0);
}

static void fire_early(ao_world *world) {
    event_schedule(world, ao_find("A")->timers, world_now(world));
}

static void fire_after_the_horizon(ao_world *world) {
    event_schedule(world, ao_find("A")->timers, world->clock->horizon_us + 1);
}

static void deliver_again(ao_world *world) {
    dispatch_in_full(world, world->run.event);
}

static void overtake(ao_world *world) {
    event_schedule(world, world->run.event->next->next, world_now(world));
    event_schedule(world, world->run.event->next, world_now(world) + 1);
    world->run.event->next->due_us = world_now(world) + 1;
}

static void take_memory_away(ao_world *world) {
    world->run.running->live_state = NULL;
}

static void drop_the_rest(ao_world *world) {
    world->run.event->next->chosen = world->run.event->next->next->chosen = true;
}

static void forget_the_rest(ao_world *world) {
    world->run.event->next = NULL;
    ao_find("A")->timers->due_us = -1;
}

TEST(a_broken_invariant_is_anyorders_own_error) {
    static const struct {
        void (*damage)(ao_world *world);
        const char *invariant;
    } cases[] = {{run_backwards, "time never goes back"},
                 {fire_early, "nothing happens before its time"},
                 {fire_after_the_horizon, "nothing is later than the contract allows"},
                 {deliver_again, "a message is settled once"},
                 {overtake, "an ordered link keeps its order"},
                 {take_memory_away, "a node that is down or paused runs nothing"},
                 {drop_the_rest, "max_drops is never overspent"},
                 {forget_the_rest, "every message is delivered or lost"}};
    for (size_t at = 0; at < COUNT_OF(cases); at++) {
        damage = cases[at].damage;
        const verdict *verdict = &bench_run(setup, "")->verdict;
        assert_contains(verdict->message, cases[at].invariant);
        assert_contains(verdict->message, "a bug in anyorder");
        assert_int_equal(verdict->status, VERDICT_ERROR);
        assert_int_equal(verdict->error, ERROR_OWN);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_broken_invariant_is_anyorders_own_error)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
