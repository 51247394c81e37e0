/* Tables, arenas, the queue, names, text and hints. */
#include "base/nearest.h"
#include "bench.h"

#include <string.h>

TEST(a_table_keeps_its_keys_through_growth_and_forgets_them_when_emptied) {
    static char values[1000];
    table table = {0};
    for (int round = 0; round < 3; round++) {
        for (uint64_t key = 0; key < 1000; key++) assert_null(table_get(&table, hash_mix(key)));
        for (uint64_t key = 0; key < 1000; key++) *table_place(&table, hash_mix(key)) = &values[key];
        for (uint64_t key = 0; key < 1000; key++)
            assert_ptr_equal(table_get(&table, hash_mix(key)), &values[key]);
        table_empty(&table);
    }
    table_free(&table);
}

TEST(an_emptied_arena_takes_no_more_memory_for_the_same_blocks) {
    arena arena = {0};
    size_t held = 0;
    for (int round = 0; round < 3; round++) {
        for (size_t size = 0; size < 3000; size += 7)
            assert_int_equal((uintptr_t)arena_zeroed(&arena, size) % 16, 0);
        if (round) assert_int_equal(arena.held, held);
        held = arena.held;
        arena_empty(&arena);
    }
    arena_free(&arena);
}

TEST(the_queue_gives_entries_by_time_and_then_order) {
    queue queue = {0};
    uint64_t random = 1, added = 0, taken = 0;
    queue_entry last = {0}, next;
    while (added < 20000 || taken < added) {
        for (uint64_t count = added < 20000 ? random_below(&random, 4) : 0; count; count--) {
            queue_entry entry = {++added, last.at_us + (int64_t)random_below(&random, 50), NULL};
            (random_below(&random, 2) ? queue_add : queue_add_newest)(&queue, entry.order, entry.at_us, NULL);
        }
        if (!queue_take(&queue, INT64_MAX, &next)) continue;
        assert_true(queue_precedes(&last, &next));
        last = next;
        taken++;
    }
    queue_add(&queue, 1, 10, NULL);
    assert_false(queue_take(&queue, 9, &next));
    assert_true(queue_take(&queue, 10, &next));
    queue_free(&queue);
}

TEST(a_reused_buffer_is_not_taken_for_the_name_that_it_held) {
    char buffer[8] = "first";
    assert_int_equal(name_of(buffer), name_of("first"));
    memcpy(buffer, "other", 6);
    assert_int_equal(name_of(buffer), name_of("other"));
    assert_false(name_address_is_fixed(buffer, name_of(buffer)));
    assert_true(name_address_is_fixed("other", name_of(buffer)));
}

static const char *added(void (*add)(text *, const char *), const char *string) {
    static text out;
    text_cut(&out, 0);
    add(&out, string);
    return text_string(&out);
}

TEST(users_text_stays_text) {
    assert_string_equal(added(text_add_xml, "<a b=\"c\">&'\x01东"),
                        "&lt;a b=&quot;c&quot;&gt;&amp;&#39;\\x01东");
    assert_string_equal(added(text_add_quoted, "a\"b\\\n\xff"), "\"a\\\"b\\\\\\n\\\\xff\"");
    assert_string_equal(added(text_add_shell, "it's $(x)"), "'it'\\''s $(x)'");
    assert_string_equal(added(text_add_shell, "a/b.order"), "a/b.order");
    assert_int_equal(string_columns("东家a"), 5);
    assert_false(string_is_printable("\x1b[2J"));
    assert_false(string_is_printable("\xed\xa0\x80"));
}

TEST(durations_print_exactly) {
    text out = {0};
    const int64_t durations_us[] = {0, 7, 1000, 1001, 62500, 1500000, 21000000, 1000001};
    for (size_t at = 0; at < COUNT_OF(durations_us); at++) {
        text_add_duration(&out, durations_us[at]);
        text_add(&out, " ");
    }
    assert_string_equal(out.bytes, "0ms 7us 1ms 1.001ms 62.5ms 1.5s 21s 1.000001s ");
    text_free(&out);
}

TEST(lists_match_whole_items_and_prefixes) {
    assert_true(list_has("a, bc ,d", "bc", false));
    assert_false(list_has("a, bc ,d", "b", false));
    assert_false(list_has("a", "ab", false));
    assert_true(list_has("x,CLIENT*", "CLIENT3", true));
    assert_false(list_has("x,CLIENT*", "CLIENT3", false));
}

TEST(the_nearest_name_allows_for_swaps_case_and_parts) {
    const char *names[] = {"ledger", "till", "dedupe-in-memory", "GS"};
    assert_string_equal(ao_nearest("legder", names, 4), "ledger");
    assert_string_equal(ao_nearest("gs", names, 4), "GS");
    assert_string_equal(ao_nearest("dedupe", names, 4), "dedupe-in-memory");
    assert_null(ao_nearest("x", names, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_keeps_its_keys_through_growth_and_forgets_them_when_emptied),
        cmocka_unit_test(an_emptied_arena_takes_no_more_memory_for_the_same_blocks),
        cmocka_unit_test(the_queue_gives_entries_by_time_and_then_order),
        cmocka_unit_test(a_reused_buffer_is_not_taken_for_the_name_that_it_held),
        cmocka_unit_test(users_text_stays_text),
        cmocka_unit_test(durations_print_exactly),
        cmocka_unit_test(lists_match_whole_items_and_prefixes),
        cmocka_unit_test(the_nearest_name_allows_for_swaps_case_and_parts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
