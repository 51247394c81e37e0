/* Draws a profile's recipes. All that they know of a model comes from its contract and its reference run. */
#include "search/recipe.h"

#include "search/length.h"

#include <string.h>

enum { PERCENT = CERTAIN / 100, NEVER_CHANGES = 62 };

typedef struct drawing {
    recipe *recipe;
    const trial *trial;
    uint64_t random;
} drawing;

static uint32_t below(drawing *drawing, size_t bound) {
    return (uint32_t)random_below(&drawing->random, bound);
}

#define ONE_OF(drawing, list) ((list)[below(drawing, COUNT_OF(list))])

/* Log-uniform, from `least` to `least` doubled that often. */
static uint32_t draw_scale(drawing *drawing, uint32_t least, uint32_t doublings) {
    uint32_t octave = least << below(drawing, doublings);
    return octave + below(drawing, octave);
}

/* The rate at which about that many of the reference run's points are struck. */
static uint32_t rate_for(const drawing *drawing, point_kind kind, uint32_t expected) {
    return (uint32_t)MIN((uint64_t)expected * CERTAIN / (drawing->trial->reference.points[kind] + 1),
                         CERTAIN / 3);
}

/* That of one of the model's timers, or any if it has none. */
static int draw_timeout_octave(drawing *drawing) {
    uint64_t octaves = drawing->trial->reference.timer_octaves;
    if (!octaves) {
        unsigned most = octave_of(drawing->trial->world->run.horizon_us),
                 least = MIN(octave_of(AO_MS(1)), most);
        return (int)(least + below(drawing, most + 1 - least));
    }
    for (uint32_t skipped = below(drawing, (size_t)__builtin_popcountll(octaves)); skipped; skipped--)
        octaves &= octaves - 1;
    return __builtin_ctzll(octaves);
}

/* From that many doublings below a timeout to that many above. */
static length_range around_timeout(drawing *drawing, int lower, int higher) {
    int octave = draw_timeout_octave(drawing);
    return (length_range){(uint16_t)(MAX(octave - lower, 0) * STEPS_PER_OCTAVE),
                          (uint16_t)((octave + 1 + higher) * STEPS_PER_OCTAVE), true};
}

/* A delay changes most when it outlasts a timeout, and a restart when it comes before one. */
static void draw_lengths(drawing *drawing) {
    recipe *recipe = drawing->recipe;
    switch (below(drawing, 8)) {
    case 0: break;
    case 1: recipe->delays.longest = (uint16_t)(LONGEST / 4 + below(drawing, 3 * LONGEST / 4)); break;
    case 2:
    case 3: recipe->delays.shortest = (uint16_t)(LONGEST / 3 + below(drawing, LONGEST / 2)); break;
    case 4: recipe->delays = around_timeout(drawing, 2, 0); break;
    default: recipe->delays = around_timeout(drawing, 1, 2); break;
    }
    switch (below(drawing, 4)) {
    case 0: break;
    case 1: recipe->downtimes.longest = LONGEST / 2; break;
    default: recipe->downtimes = around_timeout(drawing, 3, 0); break;
    }
}

/* The faults that do not strike arrivals. Each kind is left out of many recipes. */
static void draw_local_faults(drawing *drawing) {
    uint32_t *rates = drawing->recipe->rates;
    if (below(drawing, 4)) rates[POINT_EFFECT] = rate_for(drawing, POINT_EFFECT, draw_scale(drawing, 1, 3));
    if (below(drawing, 2)) rates[POINT_MAYBE] = draw_scale(drawing, 3 * PERCENT, 4);
    if (!below(drawing, 3)) rates[POINT_TIMER] = rate_for(drawing, POINT_TIMER, draw_scale(drawing, 1, 3));
    if (below(drawing, 2)) rates[POINT_HANDLER] = rate_for(drawing, POINT_HANDLER, draw_scale(drawing, 1, 2));
}

/* Swarm testing: leaving kinds out lets the rest build up states that the others would break. */
static void draw_swarm(drawing *drawing, uint32_t rate) {
    static const uint32_t usual[DIRECTIVE_KINDS] = {
        [DIRECTIVE_HOLD] = 3,  [DIRECTIVE_LAG] = 6, [DIRECTIVE_DROP] = 4, [DIRECTIVE_DUPLICATE] = 3,
        [DIRECTIVE_PAUSE] = 1, [DIRECTIVE_CUT] = 1, [DIRECTIVE_CRASH] = 1};
    uint64_t coins = random_next(&drawing->random);
    for (int kind = DIRECTIVE_HOLD; kind <= DIRECTIVE_CRASH; kind++, coins >>= 3)
        drawing->recipe->weights[kind] = (coins & 7) < 3 ? 0 : usual[kind] << (coins & 1);
    drawing->recipe->rates[POINT_ARRIVAL] = rate;
    draw_lengths(drawing);
    draw_local_faults(drawing);
}

/* Deep bugs need several faults that have something in common, such as a replica that misses a whole round.
 * Drawn one by one those are improbable; aimed at a subject they are one draw. */
static void draw_targeted(drawing *drawing) {
    static const uint8_t subjects[] = {BY_MESSAGE,
                                       BY_TYPE,
                                       BY_RECEIVER,
                                       BY_EITHER_END,
                                       BY_SENDER | BY_RECEIVER,
                                       BY_TYPE | BY_RECEIVER,
                                       BY_TYPE | BY_RECEIVER,
                                       BY_TYPE | BY_SENDER,
                                       BY_TYPE | BY_SENDER | BY_RECEIVER};
    static const uint32_t shares[] = {66, 50, 33, 16}, rates[] = {100, 100, 100, 60},
                          backgrounds[] = {0, 3, 6, 12};
    static const uint8_t mixes[][4] = {{0, 1, 0, 0}, {0, 1, 1, 0}, {0, 1, 0, 1}, {0, 1, 0, 1},
                                       {0, 1, 1, 1}, {0, 0, 1, 1}, {1, 3, 3, 2}, {0, 0, 1, 0}};
    recipe *recipe = drawing->recipe;
    recipe->rates[POINT_ARRIVAL] = CERTAIN;
    recipe->targeting.subject = ONE_OF(drawing, subjects);
    recipe->targeting.share = ONE_OF(drawing, shares) * PERCENT;
    recipe->targeting.rates[true] = ONE_OF(drawing, rates) * CERTAIN / 100;
    recipe->targeting.rates[false] = ONE_OF(drawing, backgrounds) * PERCENT;
    /* A long run gets nowhere if it is targeted throughout. */
    uint32_t arrivals = draw_scale(drawing, 24, 3);
    if (below(drawing, 6) && arrivals < drawing->trial->reference.points[POINT_ARRIVAL])
        recipe->targeting.arrivals = arrivals;
    int octave = draw_timeout_octave(drawing) - 2;
    octave += (int)below(drawing, 6);
    recipe->targeting.octave = below(drawing, 6) ? (unsigned)MAX(octave, 0) : NEVER_CHANGES;
    const uint8_t *mix = ONE_OF(drawing, mixes);
    for (int kind = DIRECTIVE_HOLD; kind <= DIRECTIVE_DUPLICATE; kind++)
        recipe->weights[kind] = mix[kind - DIRECTIVE_HOLD];
    draw_lengths(drawing);
    draw_local_faults(drawing);
}

static void draw_profile(drawing *drawing, profile profile) {
    static const uint32_t uniform[DIRECTIVE_KINDS] = {[DIRECTIVE_DROP] = 10,
                                                      [DIRECTIVE_DUPLICATE] = 4,
                                                      [DIRECTIVE_LAG] = 24,
                                                      [DIRECTIVE_CRASH] = 3,
                                                      [DIRECTIVE_CUT] = 3};
    recipe *recipe = drawing->recipe;
    switch (profile) {
    case PROFILE_UNIFORM:
        recipe->rates[POINT_ARRIVAL] = 22 * PERCENT;
        recipe->rates[POINT_MAYBE] = 5 * PERCENT;
        memcpy(recipe->weights, uniform, sizeof uniform);
        break;
    case PROFILE_SWARM: draw_swarm(drawing, draw_scale(drawing, 2 * PERCENT, 4)); break;
    case PROFILE_SPARSE:
        draw_swarm(drawing, rate_for(drawing, POINT_ARRIVAL, draw_scale(drawing, 1, 3)));
        break;
    case PROFILE_TARGETED: draw_targeted(drawing); break;
    case PROFILE_SHUFFLE:
        recipe->rates[POINT_ARRIVAL] = draw_scale(drawing, 8 * PERCENT, 3);
        recipe->weights[DIRECTIVE_LAG] = 3;
        recipe->weights[DIRECTIVE_HOLD] = 1;
        recipe->delays.longest = (uint16_t)(LONGEST / 8 + below(drawing, LONGEST / 4));
        break;
    default: break;
    }
}

static void leave_out_forbidden(recipe *recipe, unsigned allowed) {
    if (!(allowed & AO_LOSE)) recipe->weights[DIRECTIVE_DROP] = 0;
    if (!(allowed & AO_DUPLICATE)) recipe->weights[DIRECTIVE_DUPLICATE] = 0;
    if (!(allowed & AO_PAUSE)) recipe->weights[DIRECTIVE_PAUSE] = 0;
    if (!(allowed & AO_CRASH)) recipe->weights[DIRECTIVE_CRASH] = recipe->rates[POINT_EFFECT] = 0;
    if (!(allowed & (AO_CRASH | AO_PAUSE))) recipe->rates[POINT_HANDLER] = 0;
    if (!(allowed & AO_LATE_TIMERS)) recipe->rates[POINT_TIMER] = 0;
}

uint32_t recipe_total_weight(const recipe *recipe) {
    uint32_t total = 0;
    for (int kind = 0; kind < DIRECTIVE_KINDS; kind++) total += recipe->weights[kind];
    return total;
}

void recipe_draw(recipe *recipe, const trial *trial, profile profile, uint16_t number) {
    const ao_world *world = trial->world;
    *recipe = (struct recipe){.delays.longest = LONGEST, .downtimes.longest = LONGEST};
    drawing drawing = {recipe, trial, hash_pair(number, profile)};
    draw_profile(&drawing, profile);
    uint32_t wanted = recipe_total_weight(recipe);
    leave_out_forbidden(recipe, world->allowed);
    /* The baseline keeps each kind's own rate; the others give a forbidden kind's share to the rest. */
    if (profile == PROFILE_UNIFORM && wanted)
        recipe->rates[POINT_ARRIVAL] = recipe->rates[POINT_ARRIVAL] * recipe_total_weight(recipe) / wanted;
}
