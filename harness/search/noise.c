/* Noise: faults drawn from a seed. All arithmetic is in integers, so that bytes mean the same everywhere. */
#include "search/noise.h"

#include "sim/event.h"

enum { CERTAIN = 1 << 20, PERCENT = CERTAIN / 100, LONGEST = UINT16_MAX };

typedef struct recipe {
    uint32_t rates[POINT_KINDS];  /* out of CERTAIN */
    uint32_t weights[GENE_KINDS]; /* of what happens to an arrival that is struck */
} recipe;

static uint32_t draw(noise *noise, uint32_t bound) {
    return (uint32_t)random_below(&noise->random, bound);
}

/* Log-uniform, from `least` to `least` doubled that often. */
static uint32_t draw_scale(noise *noise, uint32_t least, uint32_t doublings) {
    uint32_t octave = least << draw(noise, doublings);
    return octave + draw(noise, octave);
}

/* The rate at which about that many of the reference run's points are struck. */
static uint32_t rate_for(const trial *trial, point_kind kind, uint32_t expected) {
    return (uint32_t)MIN((uint64_t)expected * CERTAIN / (trial->reference.points[kind] + 1), CERTAIN / 3);
}

static void leave_out_forbidden(recipe *recipe, unsigned allowed) {
    if (!(allowed & AO_LOSE)) recipe->weights[GENE_DROP] = recipe->weights[GENE_CUT] = 0;
    if (!(allowed & AO_DUPLICATE)) recipe->weights[GENE_DUPLICATE] = 0;
    if (!(allowed & AO_PAUSE)) recipe->weights[GENE_PAUSE] = 0;
    if (!(allowed & AO_CRASH)) recipe->weights[GENE_CRASH] = recipe->rates[POINT_EFFECT] = 0;
    if (!(allowed & (AO_CRASH | AO_PAUSE))) recipe->rates[POINT_HANDLER] = 0;
    if (!(allowed & AO_LATE_TIMERS)) recipe->rates[POINT_TIMER] = 0;
}

/* Swarm testing: leaving kinds out lets the rest build up states that the others would break. */
static void draw_swarm(noise *noise, const trial *trial, recipe *recipe, uint32_t rate) {
    static const uint32_t usual[GENE_KINDS] = {
        [GENE_HOLD] = 3,  [GENE_LAG] = 6, [GENE_DROP] = 4, [GENE_DUPLICATE] = 3,
        [GENE_PAUSE] = 1, [GENE_CUT] = 1, [GENE_CRASH] = 1};
    uint64_t coins = random_next(&noise->random);
    for (int kind = GENE_HOLD; kind <= GENE_CRASH; kind++, coins >>= 3)
        recipe->weights[kind] = (coins & 7) < 3 ? 0 : usual[kind] << (coins & 1);
    recipe->rates[POINT_ARRIVAL] = rate;
    if (coins & 1) recipe->rates[POINT_EFFECT] = rate / 6;
    if (coins & 2) recipe->rates[POINT_MAYBE] = draw_scale(noise, 3 * PERCENT, 4);
    if (coins & 4) recipe->rates[POINT_TIMER] = rate_for(trial, POINT_TIMER, draw_scale(noise, 1, 4));
    if (!(coins & 24)) recipe->rates[POINT_HANDLER] = rate_for(trial, POINT_HANDLER, 1);
    if (coins & 32) noise->longest = (uint16_t)(LONGEST / 4 + draw(noise, 3 * LONGEST / 4));
    if (!(coins & 192)) noise->shortest = (uint16_t)draw(noise, noise->longest);
}

static void draw_recipe(noise *noise, const trial *trial, profile profile, recipe *recipe) {
    uint32_t arrivals = trial->reference.points[POINT_ARRIVAL];
    switch (profile) {
    case PROFILE_UNIFORM:
        *recipe = (struct recipe){
            .rates = {[POINT_ARRIVAL] = 22 * PERCENT, [POINT_MAYBE] = 5 * PERCENT},
            .weights = {
                [GENE_DROP] = 10, [GENE_DUPLICATE] = 4, [GENE_LAG] = 24, [GENE_CRASH] = 3, [GENE_CUT] = 3}};
        break;
    case PROFILE_SWARM: draw_swarm(noise, trial, recipe, draw_scale(noise, PERCENT, 5)); break;
    case PROFILE_SPARSE:
        draw_swarm(noise, trial, recipe, rate_for(trial, POINT_ARRIVAL, draw_scale(noise, 1, 3)));
        break;
    case PROFILE_FOCUS:
        draw_swarm(noise, trial, recipe, rate_for(trial, POINT_ARRIVAL, 1));
        recipe->rates[POINT_ARRIVAL] = (50 + draw(noise, 50)) * PERCENT;
        recipe->weights[GENE_PAUSE] = recipe->weights[GENE_CUT] = recipe->weights[GENE_CRASH] = 0;
        noise->focus = random_next(&noise->random) | 1;
        noise->focus_share = draw_scale(noise, 3, 3);
        break;
    case PROFILE_CRASHES:
        draw_swarm(noise, trial, recipe, rate_for(trial, POINT_ARRIVAL, draw_scale(noise, 1, 3)));
        recipe->rates[POINT_EFFECT] = rate_for(trial, POINT_EFFECT, draw_scale(noise, 1, 4));
        break;
    case PROFILE_BURST:
        draw_swarm(noise, trial, recipe, (30 + draw(noise, 40)) * PERCENT);
        noise->last_arrival =
            trial->world->run.points[POINT_ARRIVAL].count + 3 + draw(noise, MIN(arrivals / 4, 64) + 1);
        break;
    case PROFILE_SHUFFLE:
        *recipe = (struct recipe){.rates[POINT_ARRIVAL] = draw_scale(noise, 8 * PERCENT, 3),
                                  .weights = {[GENE_LAG] = 3, [GENE_HOLD] = 1}};
        noise->longest = (uint16_t)(LONGEST / 8 + draw(noise, LONGEST / 4));
        break;
    default: break;
    }
}

static uint32_t total_weight(const recipe *recipe) {
    uint32_t total = 0;
    for (int kind = 0; kind < GENE_KINDS; kind++) total += recipe->weights[kind];
    return total;
}

static void fill_actions(noise *noise, const recipe *recipe) {
    uint32_t total = total_weight(recipe), so_far = 0, filled = 0;
    memset(noise->actions, GENE_LAG, sizeof noise->actions);
    for (int kind = 0; total && kind < GENE_KINDS; kind++) {
        so_far += recipe->weights[kind];
        for (; filled * total + total / 2 < so_far * sizeof noise->actions; filled++)
            noise->actions[filled] = (uint8_t)kind;
    }
}

/* A geometric distance, as an exponential one: the logarithm comes from the leading zeros and the next bits.
 */
static uint32_t after(uint32_t point, uint32_t gap, uint64_t random) {
    if (!gap) return UINT32_MAX;
    int zeros = __builtin_clzll(random | 1 << 20);
    uint64_t minus_log2 = (uint64_t)zeros * 256 + 255 - (uint8_t)(random >> (55 - zeros));
    return (uint32_t)MIN(point + 1 + (minus_log2 * gap >> 16), UINT32_MAX);
}

void noise_silence(noise *noise) {
    for (int kind = 0; kind < POINT_KINDS; kind++) noise->next[kind] = UINT32_MAX;
}

void noise_start(noise *noise, const trial *trial, const gene *gene) {
    const ao_world *world = trial->world;
    profile profile = gene->detail % PROFILE_COUNT;
    *noise = (struct noise){
        .random = hash_pair(gene->value, profile), .longest = LONGEST, .last_arrival = UINT32_MAX};
    /* Repeats and retries make more points to strike; without a bound that could feed itself. */
    noise->most_faults = world->fired.count + 100 + 2 * (size_t)trial->reference.points[POINT_ARRIVAL];
    recipe recipe = {0};
    draw_recipe(noise, trial, profile, &recipe);
    uint32_t wanted = total_weight(&recipe);
    leave_out_forbidden(&recipe, world->allowed);
    if (profile == PROFILE_UNIFORM && wanted)
        recipe.rates[POINT_ARRIVAL] = recipe.rates[POINT_ARRIVAL] * total_weight(&recipe) / wanted;
    fill_actions(noise, &recipe);
    for (int kind = 0; kind < POINT_KINDS; kind++) {
        uint32_t rate = recipe.rates[kind];
        /* 256 ln 2 / -ln(1 - rate), nearly, and a little less for the straight-line logarithm */
        noise->gaps[kind] =
            rate ? 171U * (CERTAIN - rate / 2 - (uint32_t)((uint64_t)rate * rate / CERTAIN / 3)) / rate : 0;
        uint32_t passed = world->run.points[kind].count;
        noise->next[kind] =
            after(passed - (passed && kind == POINT_ARRIVAL), noise->gaps[kind], random_next(&noise->random));
    }
}

bool noise_draw(noise *noise, const ao_world *world, point_kind kind, const event *event, gene *drawn) {
    static const gene_kind kinds[POINT_KINDS] = {[POINT_TIMER] = GENE_LATE_TIMER,
                                                 [POINT_HANDLER] = GENE_CRASH_BEFORE_HANDLER,
                                                 [POINT_EFFECT] = GENE_CRASH_AFTER_EFFECT,
                                                 [POINT_MAYBE] = GENE_MAYBE};
    const run_state *run = &world->run;
    if (run->now_us >= run->horizon_us || run->points[POINT_ARRIVAL].count > noise->last_arrival ||
        world->fired.count >= noise->most_faults) {
        noise->next[kind] = UINT32_MAX;
        return false;
    }
    noise->next[kind] = after(run->points[kind].count, noise->gaps[kind], random_next(&noise->random));
    if (noise->focus && kind == POINT_ARRIVAL &&
        (uint32_t)hash_mix(name_hash(event->route->id.type) + noise->focus) > UINT32_MAX / noise->focus_share)
        return false;
    uint64_t bits = random_next(&noise->random);
    *drawn = (gene){
        .kind = kind == POINT_ARRIVAL ? noise->actions[bits % sizeof noise->actions] : kinds[kind],
        .detail = (uint8_t)(bits >> 8),
        .length =
            (uint16_t)(noise->shortest +
                       ((bits >> 16 & UINT16_MAX) * (uint32_t)(noise->longest - noise->shortest) >> 16)),
        .value = (uint32_t)(bits >> 32)};
    /* A model with no messages gets its outages here. */
    if (kind == POINT_HANDLER && bits & 1) drawn->kind = bits & 2 ? GENE_PAUSE : GENE_CRASH;
    return true;
}
