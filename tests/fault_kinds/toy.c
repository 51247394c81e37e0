/* A host in one file: it adds a kind of fault at each kind of place, and a model has a bug for each. */
#include <anyorder/host.h>

#include <stdlib.h>
#include <string.h>

enum { GARBLE = AO_FIRST_HOST_FLAG, TILT = AO_FIRST_HOST_FLAG << 1, SHORT_READS = AO_FIRST_HOST_FLAG << 2 };

typedef struct meter {
    int offset, total;
    int64_t tilted_until_us;
} meter;

static void garble(ao_node *node, const ao_fault *fault) {
    (void)node;
    *(int *)fault->payload ^= 1 << (fault->value - 1);
}

static void tilt(ao_node *node, const ao_fault *fault) {
    meter *meter = ao_state(node);
    if (!meter) return;
    meter->offset = (int)fault->value;
    meter->tilted_until_us = ao_now() + fault->length_us;
}

static const ao_fault_kind kinds[] = {
    {"garble", "{message} in bit {value}", 8, GARBLE, "garble", .strike = garble},
    {"tilt", "{node} by {value} at {time} for {length}", 9, TILT, "tilt", .strike = tilt},
    {"shorten", "{node} {point} by {value}", .flag = SHORT_READS, .flag_word = "short_reads"},
    {"unplug", "{node} after {point} for {length}", .flag = AO_CRASH, .crashes = true}};

/* TOY_KIND is KEYWORD;GRAMMAR, for one more kind that may have a flaw. */
__attribute__((constructor)) static void add_kinds(void) {
    for (size_t at = 0; at < sizeof kinds / sizeof *kinds; at++) ao_add_fault_kind(&kinds[at]);
    char *more = getenv("TOY_KIND"), *grammar = more ? strchr(more, ';') : NULL;
    if (!grammar) return;
    char keyword[32] = {0};
    memcpy(keyword, more, (size_t)(grammar - more) % sizeof keyword);
    ao_add_fault_kind(&(ao_fault_kind){keyword, grammar + 1, .flag = AO_CRASH, .strike = tilt});
}

static void measure(ao_node *sensor, const ao_message *command) {
    (void)command;
    ao_send(sensor, "meter", "Reading", &(int){0}, sizeof(int));
}

static bool has_bug(const char *bug) {
    return ao_option_has("bug", bug);
}

static void take_reading(ao_node *node, const ao_message *message) {
    meter *meter = ao_state(node);
    ao_assert(!has_bug("garble") || AO_PAYLOAD(message, int) < 16, "a reading is small", "it is not");
    ao_assert(!has_bug("tilt") || meter->offset < 3 || ao_now() >= meter->tilted_until_us, "it is level",
              "it is not");
    uint32_t missing = ao_fault_point(node, "shorten", "read", 40);
    ao_assert(!has_bug("shorten") || missing < 5, "a header is whole", "%u bytes are missing", missing);
    ao_assert(ao_choose(node, "route", 4) < 2 || !has_bug("choose"), "a near route", "a far one");
    /* It asks twice at one name, and each kind counts for itself. */
    ao_fault_point(node, "unplug", "read", 2);
    meter->total++;
}

static void start(ao_node *node) {
    ao_assert(!has_bug("unplug") || !ao_store_get(node, "started", NULL), "it starts once", "it has again");
    ao_store_put(node, "started", "", 0);
    ao_commit(node);
}

static void setup(ao_world *world) {
    bool allows = strcmp(ao_option_text("allow"), "none") != 0;
    ao_on(ao_add_node(world, "sensor"), "Measure", measure);
    ao_on(ao_add_node(world, "meter", .state_size = sizeof(meter), .start = start,
                      .allow = allows ? AO_EVERYTHING | TILT | SHORT_READS : 0),
          "Reading", take_reading);
    ao_link(world, .allow = allows ? GARBLE : 0);
    for (int at = 1; at <= 3; at++) ao_command(world, "sensor", "Measure", AO_MS(100 * at), "{}");
}

static const ao_option options[] = {{.name = "bug"}, {"allow", .fallback = "all"}, {0}};

AO_MODEL("toy", .setup = setup, .options = options);
