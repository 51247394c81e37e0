#include "legacy.h"
#include "scripted.h"

#include <anyorder/host.h>

#include <stdlib.h>

void *__asan_region_is_poisoned(void *start, size_t size) __attribute__((weak));

static ao_script *open_legacy(uint64_t workload) {
    return ao_script_open(ao_program_model(), .without_commands = true, .workload = workload,
                          .on_failure = fail_test);
}

#define CALLER(name, expression) \
    static void name(ao_node *node, void *result) { \
        (void)node; \
        *(long *)result = (long)(expression); \
    }
CALLER(call_count_up, count_up())
CALLER(call_charge, charge(200))
CALLER(call_notify, (notify(), 0))
CALLER(call_read_setting, read_setting())
CALLER(call_roll, roll(0))
CALLER(call_seeded_roll, roll(42))
CALLER(call_first_option, first_option())
CALLER(call_next_word, next_word())
CALLER(call_seconds_now, seconds_now())

static void call_session_name(ao_node *node, void *name) {
    (void)node;
    *(char **)name = session_name();
}

static long call(ao_script *script, const char *node, void (*function)(ao_node *, void *)) {
    long result = -1;
    ao_script_call(script, node, function, &result);
    return result;
}

TEST(each_node_has_its_own_statics_and_a_crash_resets_one) {
    for (int run = 0; run < 2; run++) {
        ao_script *script = open_legacy(0);
        for (int times = 1; times <= 3; times++) assert_int_equal(call(script, "A", call_count_up), times);
        for (int times = 1; times <= 2; times++) assert_int_equal(call(script, "B", call_count_up), times);
        assert_int_equal(call(script, "C", call_count_up), 1);
        ao_script_crash(script, "B");
        ao_script_restart(script, "B");
        ao_expect_field(script, "A.counter", "103");
        ao_expect_field(script, "B.counter", "100");
        ao_expect_field(script, "C.counter", "101");
        ao_expect_field(script, "B.constructed", "1");
        assert_int_equal(call(script, "B", call_count_up), 1);
        assert_int_equal(call(script, "A", call_count_up), 4);
        ao_script_close(script);
    }
}

TEST(getopt_and_strtok_keep_their_place_for_each_node_until_it_crashes) {
    ao_script *script = open_legacy(0);
    assert_int_equal(call(script, "A", call_first_option), 'a');
    assert_int_equal(call(script, "B", call_first_option), 'a');
    assert_int_equal(call(script, "B", call_first_option), 'b');
    assert_int_equal(call(script, "C", call_first_option), 'a');
    assert_int_equal(call(script, "A", call_next_word), 'x');
    assert_int_equal(call(script, "A", call_next_word), 'y');
    assert_int_equal(call(script, "B", call_next_word), 'x');
    assert_int_equal(call(script, "A", call_next_word), 'z');
    ao_script_crash(script, "B");
    ao_script_restart(script, "B");
    assert_int_equal(call(script, "B", call_first_option), 'a');
    ao_script_close(script);
}

TEST(functions_are_wrapped_even_if_static_or_called_in_their_own_file) {
    ao_script *script = open_legacy(0);
    assert_int_equal(call(script, "A", call_charge), 221);
    assert_int_equal(call(script, "A", call_read_setting), '7');
    call(script, "A", call_notify);
    ao_expect_int(script, ao_script_count(script, "A->C Notice"), 1);
    ao_script_close(script);
}

TEST(clocks_and_sleeps_are_virtual) {
    ao_script *script = open_legacy(0);
    ao_script_run_for(script, AO_MS(3999));
    assert_int_equal(*(long *)ao_state(ao_find("sleeper")), 0);
    ao_script_run_for(script, AO_MS(1));
    assert_int_equal(*(long *)ao_state(ao_find("sleeper")), 4);
    assert_int_equal(call(script, "A", call_seconds_now), AO_EPOCH_US / 1000000 + 4);
    ao_script_close(script);
}

TEST(clocks_and_sleeps_follow_their_own_nodes_steps_and_drift) {
    ao_script *script = ao_script_open(ao_program_model(), .set = "clock=1", .without_commands = true,
                                       .on_failure = fail_test);
    ao_script_fault(script, "clock A by -30s at 1s\ndrift sleeper by -10%");
    ao_script_run_for(script, AO_MS(4444));
    assert_int_equal(*(long *)ao_state(ao_find("sleeper")), 0);
    ao_script_run_for(script, AO_MS(1));
    assert_int_equal(*(long *)ao_state(ao_find("sleeper")), 4);
    assert_int_equal(call(script, "A", call_seconds_now), AO_EPOCH_US / 1000000 - 26);
    assert_int_equal(call(script, "B", call_seconds_now), AO_EPOCH_US / 1000000 + 4);
    ao_script_close(script);
}

TEST(random_numbers_follow_the_workload_or_the_codes_own_seed) {
    ao_script *first = open_legacy(1), *again = open_legacy(1), *other = open_legacy(2);
    long drawn = call(first, "A", call_roll);
    assert_int_equal(call(again, "A", call_roll), drawn);
    assert_int_not_equal(call(other, "A", call_roll), drawn);
    assert_int_not_equal(call(first, "B", call_roll), drawn);
    ao_script_force_random(first, "C", "rand", 5);
    assert_int_equal(call(first, "C", call_roll), 5);

    srandom(42); // NOLINT(cert-msc32-c,cert-msc51-cpp): the sequence is the point
    long one = random(), two = random();
    assert_int_equal(call(first, "A", call_seeded_roll), one);
    assert_int_equal(call(first, "B", call_seeded_roll), one);
    assert_int_equal(call(first, "A", call_roll), two);
    ao_script_close(first), ao_script_close(again), ao_script_close(other);
}

TEST(a_crash_releases_that_nodes_heap_alone) {
    if (!__asan_region_is_poisoned) skip();
    ao_script *script = open_legacy(0);
    char *names[2][100];
    for (int at = 0; at < 200; at++)
        ao_script_call(script, at % 2 ? "B" : "A", call_session_name, &names[at % 2][at / 2]);
    ao_script_crash(script, "B");
    for (int at = 0; at < 100; at++) {
        assert_null(__asan_region_is_poisoned(names[0][at], 1));
        assert_non_null(__asan_region_is_poisoned(names[1][at], 1));
    }
    ao_script_close(script);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_node_has_its_own_statics_and_a_crash_resets_one),
        cmocka_unit_test(getopt_and_strtok_keep_their_place_for_each_node_until_it_crashes),
        cmocka_unit_test(functions_are_wrapped_even_if_static_or_called_in_their_own_file),
        cmocka_unit_test(clocks_and_sleeps_are_virtual),
        cmocka_unit_test(clocks_and_sleeps_follow_their_own_nodes_steps_and_drift),
        cmocka_unit_test(random_numbers_follow_the_workload_or_the_codes_own_seed),
        cmocka_unit_test(a_crash_releases_that_nodes_heap_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
