/* The digest, field diffs and checkpoints. */
#include "bench.h"
#include "check/diff.h"

#include <stdio.h>
#include <string.h>

/* Writes a sketch: "a" starts a named field, a digit is an integer, a capital is text, brackets of three
 * kinds are a map, a list and a set, "~" varies, "f" and "g" are floats, and "n" is null. */
static void write_sketch(const void *sketch, ao_fields *out) {
    char name[2] = "";
    for (const char *at = sketch; *at; at++) {
        if (*at >= 'a' && *at <= 'e') name[0] = *at;
        if (*at >= '0' && *at <= '9') ao_field_int(out, name, *at - '0');
        if (*at >= 'A' && *at <= 'Z') ao_field_text(out, name, (char[]){*at, 0});
        if (*at == 'f' || *at == 'g' || *at == 'h')
            ao_field_float(out, name, *at == 'f' ? 0.001 : *at == 'g' ? -0.004 : 0.006, 2);
        if (*at == 'n') ao_field_text(out, name, NULL);
        if (*at == '~') ao_field_varies(out);
        if (strchr("{[<", *at)) ao_field_open(out, name, *at == '{' ? AO_MAP : *at == '[' ? AO_LIST : AO_SET);
        if (strchr("}]>", *at)) ao_field_close(out);
    }
}

static void sketch_fields(ao_node *node, ao_fields *out) {
    (void)node;
    write_sketch(ao_option_text("case") ? ao_option_text("case") : "", out);
}

static void sketched(ao_world *world) {
    ao_add_node(world, "N", .fields = sketch_fields);
}

static field_result written(const char *sketch, arena *tree) {
    return fields_write(bench_open(sketched, "")->trial.world, (field_request){.tree = tree}, write_sketch,
                        sketch);
}

static bool same_digest(const char *first, const char *second) {
    uint64_t digest = written(first, NULL).digest;
    return digest == written(second, NULL).digest;
}

TEST(only_what_should_matter_changes_the_digest) {
    assert_true(same_digest("a1 b2", "b2 a1"));
    assert_true(same_digest("a<1 2 {b3}>", "a<{b3} 2 1>"));
    assert_true(same_digest("af", "ag"));
    assert_true(same_digest("a1 ~b2 c{~d[1]}", "a1 ~b3 c{}"));
    const char *const distinct[] = {
        "",      "a1",    "b1",    "a2",        "aA",        "an",           "af",          "ah",
        "a{}",   "a[]",   "a<>",   "a[1 2]",    "a[2 1]",    "a<1>",         "a<1 1>",      "a1 b2",
        "a2 b1", "a{b1}", "b{a1}", "a[[1] []]", "a[[] [1]]", "a<[1 2] [3]>", "a<[1] [2 3]>"};
    for (size_t first = 0; first < COUNT_OF(distinct); first++)
        for (size_t second = 0; second < first; second++)
            if (same_digest(distinct[first], distinct[second]))
                fail_msg("%s = %s", distinct[first], distinct[second]);
}

/* Users save digests, so this one is fixed for ever. */
TEST(the_digest_of_known_fields_never_changes) {
    assert_int_equal(bench_run(sketched, "set case=a1bXc[h]d<n>e{}")->verdict.digest,
                     UINT64_C(0xfc55747a0d090dad));
}

static void add_line(void *lines, const char *path, const char *before, const char *after) {
    text_format(lines, "%s:%s>%s ", path, before, after);
}

static const char *diff(const char *before, const char *after) {
    static text lines;
    arena tree = {0};
    text_cut(&lines, 0);
    differ differ = {.mode = DIFF_STABLE, .found = add_line, .user = &lines};
    const field *first = written(before, &tree).root;
    fields_diff(&differ, first, written(after, &tree).root);
    text_free(&differ.path);
    arena_free(&tree);
    return text_string(&lines);
}

TEST(a_diff_names_each_field_that_differs) {
    assert_string_equal(diff("a1 b{c2 d3} ~e1", "a1 b{c4 eX} ~e2"), "b.c:2>4 b.e:>\"X\" b.d:3> ");
    assert_string_equal(diff("a[1 2] b[{c1} {c2}]", "a[2 1] b[{c1} {c3}]"), "a:[1, 2]>[2, 1] b[1].c:2>3 ");
    assert_string_equal(diff("a[11111111111111111111]", "a[111111111111111111112]"),
                        "a:[(20 more)]>[(20 more), 2] ");
    assert_string_equal(diff("a{}", ""), "a:{}> ");
}

static const char *checkpoint(const char *json) {
    char lines[200];
    snprintf(lines, sizeof lines, "set case=a1b{cXdh}c<12>d[12]~e1\ncheckpoint N at 1s %s", json);
    return bench_run(sketched, lines)->verdict.message;
}

TEST(a_checkpoint_compares_the_fields_that_it_names) {
    assert_string_equal(
        checkpoint(
            "{\"a\": true, \"b\": {\"d\": 0.0099}, \"c\": [2, 1], \"d\": [1, 2.0], \"e\": 9, \"z\": null}"),
        "");
    assert_contains(checkpoint("{\"b\": {\"c\": \"Y\"}}"), "N.b.c is \"X\", expected \"Y\"");
    assert_contains(checkpoint("{\"d\": [2, 1]}"), "N.d is [1, 2], expected [2, 1]");
    assert_contains(checkpoint("{\"c\": [1, 2, 2]}"), "N.c is {1, 2}");
    assert_contains(checkpoint("{\"z\": 0}"), "N.z is absent, expected 0");
    assert_contains(checkpoint("digest 0000000000000001"), "expected 0000000000000001");
}

TEST(misused_fields_are_mistakes) {
    assert_contains(bench_run(sketched, "set case=a1a2")->verdict.message, "\"a\" is written twice");
    assert_contains(bench_run(sketched, "set case=a[")->verdict.message, "no ao_field_close");
    assert_contains(bench_run(sketched, "set case=]")->verdict.message, "no ao_field_open");
    assert_contains(
        bench_run(sketched,
                  "set case=a[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[1]")
            ->verdict.message,
        "less than 64 deep");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_should_matter_changes_the_digest),
        cmocka_unit_test(the_digest_of_known_fields_never_changes),
        cmocka_unit_test(a_diff_names_each_field_that_differs),
        cmocka_unit_test(a_checkpoint_compares_the_fields_that_it_names),
        cmocka_unit_test(misused_fields_are_mistakes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
