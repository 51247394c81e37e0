/* Makes and mutates inputs. Engines start from sparse inputs while many bugs need dense ones, so most
 * mutations draw new noise. */
#include "search/mutate.h"

#include "base/hash.h"
#include "search/profile.h"

#include <stdbool.h>

#define HALF UINT32_C(0x80000000) /* the position where the reference run ends */

enum { COMMON_WORKLOADS = 8, AIMED_ONE_IN = 10, UNIFORM_ONE_IN = 5 };

const char *const strategy_names[STRATEGIES + 1] = {"portfolio", "uniform"};

static uint32_t below(uint64_t *random, uint64_t bound) {
    return (uint32_t)random_below(random, bound);
}

static bool one_in(uint64_t *random, unsigned count) {
    return !below(random, count);
}

static directive draw_directive(uint64_t *random, directive_kind kind) {
    uint64_t bits = random_next(random);
    /* Faults make a run longer than the reference run, but most of it lies within that. */
    uint32_t position = below(random, one_in(random, 8) ? UINT32_MAX : HALF);
    return (directive){kind, (uint8_t)bits, (uint16_t)(bits >> 8), position, (uint32_t)(bits >> 32)};
}

static void add(input *input, directive directive) {
    if (input->count < MAX_DIRECTIVES) input->directives[input->count++] = directive;
}

static directive draw_point(uint64_t *random) {
    return draw_directive(random, one_in(random, 4) ? DIRECTIVE_AIMED
                                                    : DIRECTIVE_PERMUTE +
                                                          below(random, DIRECTIVE_AIMED - DIRECTIVE_PERMUTE));
}

static profile draw_profile(uint64_t *random) {
    static const profile mix[] = {PROFILE_BALANCED, PROFILE_BALANCED, PROFILE_BALANCED,
                                  PROFILE_BALANCED, PROFILE_BALANCED, PROFILE_TARGETED,
                                  PROFILE_TARGETED, PROFILE_TARGETED, PROFILE_SWARM};

    return mix[below(random, sizeof mix / sizeof *mix)];
}

static directive draw_noise(uint64_t *random, bool from_start) {
    directive noise = draw_directive(random, DIRECTIVE_NOISE);
    noise.detail = (uint8_t)draw_profile(random);
    if (from_start) noise.position = 0;
    return noise;
}

void input_add_faults(input *input, strategy strategy, uint64_t *random) {
    if (strategy == STRATEGY_UNIFORM || one_in(random, UNIFORM_ONE_IN)) {
        add(input, (directive){.kind = DIRECTIVE_NOISE,
                               .detail = PROFILE_UNIFORM,
                               .value = (uint32_t)random_next(random)});
        return;
    }
    if (one_in(random, AIMED_ONE_IN)) {
        do add(input, draw_directive(random, DIRECTIVE_AIMED));
        while (!one_in(random, 2));
        return;
    }
    /* A late start leaves the run whole up to there, which reaches its later phases. */
    add(input, draw_noise(random, !one_in(random, 8)));
    if (one_in(random, 8)) add(input, draw_noise(random, false));
    while (one_in(random, 4)) add(input, draw_point(random));
}

void input_add_branch(input *input, uint32_t step, uint64_t *random) {
    directive noise = draw_noise(random, false);
    const directive *last = NULL;
    for (size_t at = 0; at < input->count; at++)
        if (input->directives[at].kind == DIRECTIVE_NOISE || input->directives[at].kind == DIRECTIVE_BRANCH)
            last = &input->directives[at];
    if (last && one_in(random, 2)) noise.detail = last->detail, noise.length = last->length;
    noise.kind = DIRECTIVE_BRANCH;
    noise.position = step;
    add(input, noise);
}

static void keep_only(input *input, bool (*keeps)(const directive *directive, uint32_t position),
                      uint32_t position) {
    size_t kept = 0;
    for (size_t at = 0; at < input->count; at++)
        if (keeps(&input->directives[at], position)) input->directives[kept++] = input->directives[at];
    input->count = kept;
}

static bool is_before(const directive *directive, uint32_t position) {
    return directive->kind == DIRECTIVE_CONTEXT || directive->position < position;
}

static bool is_fault(const directive *directive, uint32_t position) {
    (void)position;
    return directive->kind != DIRECTIVE_CONTEXT;
}

/* A new workload costs a reference run, so half are drawn from a few that stay cached. */
static void change_context(input *input, uint64_t *random) {
    directive context = draw_directive(random, DIRECTIVE_CONTEXT), old = input_context(input);
    if (one_in(random, 2)) context.value %= COMMON_WORKLOADS;
    if (one_in(random, 3)) context.detail = old.detail, context.length = old.length;
    keep_only(input, is_fault, 0);
    add(input, context);
}

static void start_afresh(input *input, uint64_t *random) {
    keep_only(input, is_before, 0);
    if (one_in(random, 2)) change_context(input, random);
    input_add_faults(input, STRATEGY_PORTFOLIO, random);
}

/* The noise that is in force at the end, or NULL. */
static directive *last_noise(input *input) {
    directive *last = NULL;
    for (directive *directive = input->directives; directive < input->directives + input->count; directive++)
        if (directive->kind == DIRECTIVE_NOISE && (!last || directive->position >= last->position))
            last = directive;
    return last;
}

/* A recipe that has reached something new is likely to do so again. */
static void reseed(input *input, uint64_t *random) {
    if (!last_noise(input) && input->directives[input->count - 1].kind == DIRECTIVE_AIMED) {
        input->directives[input->count - 1].value = (uint32_t)random_next(random);
        return;
    }
    if (!last_noise(input)) add(input, draw_noise(random, false));
    for (directive *directive = input->directives; directive < input->directives + input->count; directive++)
        if (directive->kind == DIRECTIVE_NOISE) directive->value = (uint32_t)random_next(random);
}

/* Keeps the run up to some point, and goes on from there in a new way, mostly with the same recipe. */
static void branch(input *input, uint64_t *random) {
    directive noise = draw_noise(random, false);
    keep_only(input, is_before, noise.position);
    const directive *last = last_noise(input);
    if (last && !one_in(random, 4))
        noise.detail = last->detail, noise.length = last->length;
    else if (last && one_in(random, 4))
        noise.detail = PROFILE_QUIET;
    add(input, noise);
}

static void alter(directive *directive, uint64_t *random) {
    struct directive fresh =
        directive->kind == DIRECTIVE_NOISE ? draw_noise(random, false) : draw_point(random);
    switch (below(random, 5)) {
    case 0: directive->position += below(random, HALF / 16) - HALF / 32; break;
    case 1: directive->length = fresh.length, directive->value = fresh.value; break;
    case 2: directive->detail = fresh.detail; break;
    case 3: directive->value = fresh.value; break;
    default: directive->kind = fresh.kind; break;
    }
}

static void mutate(input *input, uint64_t *random) {
    uint32_t choice = below(random, 24);
    directive *some = input->count ? &input->directives[below(random, input->count)] : NULL;
    if (choice < 7 || !some)
        start_afresh(input, random);
    else if (choice < 13)
        reseed(input, random);
    else if (choice < 19)
        branch(input, random);
    else if (choice < 21)
        add(input, draw_point(random));
    else if (choice < 22 || some->kind == DIRECTIVE_CONTEXT)
        change_context(input, random);
    else if (choice < 23)
        alter(some, random);
    else
        *some = input->directives[--input->count];
}

size_t anyorder_mutate(uint8_t *bytes, size_t size, size_t room, uint64_t seed) {
    input input;
    input_decode(&input, bytes, size);

    uint64_t random = hash_mix(seed);
    mutate(&input, &random);
    if (!input.count)
        add(&input, draw_point(&random)); /* engines take an empty result for a failed mutation */
    return input_encode(&input, bytes, room);
}
