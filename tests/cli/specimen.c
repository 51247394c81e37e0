/* A model that goes wrong in the way that `--set case=NAME` picks: mostly when Second overtakes First. */
#include <anyorder.h>
#include <assert.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

struct receiver {
    int seen_second, count;
    int64_t mark;
};

static bool is_harmed;

static bool is(const char *name) {
    return ao_option_has("case", name);
}

static void send_both(ao_node *node) {
    ao_assert(!is_harmed, "unharmed", "an earlier run has overflowed");
    if (is("many-features")) ao_feature("wide", ao_random(node, "wide", 4000));
    for (int count = 0; count < 20 && !is("silent"); count++) ao_send(node, "B", "Noise", NULL, 0);
    if (!is("silent")) ao_send(node, "B", "First", NULL, 0);
    if (!is("silent")) ao_send(node, "B", "Second", NULL, 0);
    ao_feature("drawn", ao_random(node, "feature", 200) * is("features"));
}

static void use_after_free(ao_node *node) {
    volatile int *block = ao_resize(node, NULL, sizeof *block);
    ao_resize(node, (void *)block, 0);
    *block = 1; /* line:use-after-free */
}

static void go_wrong(ao_node *node) {
    volatile int zero = 0, large = INT_MAX;
    volatile int *volatile nowhere = (volatile int *)AO_MS(4); /* NOLINT(performance-no-int-to-ptr) */
    if (is("segv") || is("always")) *nowhere = 1;              /* line:segv */
    if (is("use-after-free")) use_after_free(node);
    if (is("overflow") || is("overflow-harms-later-run")) large = large + 1; /* line:overflow */
    is_harmed = is("overflow-harms-later-run") && large != INT_MAX;
    if (is("assert")) assert(zero); /* line:assert */
    if (is("exit")) exit(0);
    while (is("hang") && !zero) continue;
    if (is("mistake")) ao_send(node, "C", "Noise", NULL, 0); /* line:mistake */
}

static void first(ao_node *node, const ao_message *message) {
    (void)message;
    static int runs;
    struct receiver *receiver = ao_state(node);
    if (receiver->seen_second || is("always")) go_wrong(node);
    if (is("global")) receiver->mark = ++runs;
    if (is("late-global")) ao_assert(++runs < 300, "few runs", "it is run %d", runs);
    if (is("clock")) receiver->mark = (int64_t)clock();
    if (is("prints")) printf("hello from the model\n");
    if (is("flood"))
        for (int count = 0; count < 2; count++) ao_send(node, "B", "First", NULL, 0);
}

static void second(ao_node *node, const ao_message *message) {
    (void)message;
    ((struct receiver *)ao_state(node))->seen_second = 1;
    ao_reached("second");
}

static void noise(ao_node *node, const ao_message *message) {
    (void)message;
    ((struct receiver *)ao_state(node))->count++;
}

static void fields(ao_node *node, ao_fields *out) {
    const struct receiver *receiver = ao_state(node);
    ao_field_int(out, "count", receiver->count);
    ao_field_int(out, "mark", receiver->mark);
}

/* ---- Names that are trouble in a shell, a path, XML, JSON or HTML ---- */

#define SENDER "<script>alert('x')</script>"
#define RECEIVER "东家 \"1\""
#define TYPE "付款 & $(touch gotcha)"

static void send_oddly(ao_node *node) {
    ao_send(node, RECEIVER, TYPE, NULL, 0);
}

static void odd_fields(ao_node *node, ao_fields *out) {
    ao_field_text(out, "/余额 <b>\"'",
                  ((struct receiver *)ao_state(node))->count > 1 ? "]]>\033[2J\xff</script>" : "好");
}

static void setup(ao_world *world) {
    if (is("bad-setup")) abort();
    if (is("names")) {
        ao_add_node(world, SENDER, .start = send_oddly);
        ao_on(ao_add_node(world, RECEIVER, .state_size = sizeof(struct receiver), .fields = odd_fields), TYPE,
              noise);
        ao_link(world, .allow = AO_DUPLICATE);
        return;
    }
    ao_add_node(world, "A", .start = send_both);
    ao_node *node = ao_add_node(world, "B", .state_size = sizeof(struct receiver), .fields = fields);
    ao_on(node, "First", first);
    ao_on(node, "Second", second);
    ao_on(node, "Noise", noise);
    ao_sometimes(world, "second");
    if (is("unreached")) ao_sometimes(world, "third");
    if (is("unapplied")) ao_token_kind(world, "coin");
    if (is("flood")) ao_contract(world, .max_events = 5000);
}

static const ao_option options[] = {{.name = "case"}, {0}};

AO_MODEL("specimen", .setup = setup, .options = options);
