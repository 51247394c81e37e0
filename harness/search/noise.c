/* Noise: faults drawn from a seed. All arithmetic is in integers, so that bytes mean the same everywhere. */
#include "search/noise.h"

#include "search/length.h"
#include "sim/event.h"

static void fill_actions(noise *noise) {
    uint32_t total = recipe_total_weight(&noise->recipe), so_far = 0, filled = 0;
    memset(noise->actions, GENE_LAG, sizeof noise->actions);
    for (int kind = 0; total && kind < GENE_KINDS; kind++) {
        if (!noise->recipe.weights[kind]) continue;
        so_far += noise->recipe.weights[kind];
        uint32_t end = (so_far * (uint32_t)sizeof noise->actions + total / 2) / total;
        memset(noise->actions + filled, kind, end - filled);
        filled = end;
    }
}

/* 256 ln 2 / -ln(1 - rate), nearly, and a little less for the straight-line logarithm in after(). */
static uint32_t gap_for(uint32_t rate) {
    if (!rate || rate == CERTAIN) return rate != 0;
    return 171U * (CERTAIN - rate / 2 - (uint32_t)((uint64_t)rate * rate / CERTAIN / 3)) / rate;
}

/* A geometric distance, as an exponential one. The logarithm is the leading zeros and the next bits. */
static uint32_t after(uint32_t point, uint32_t gap, uint64_t *state) {
    if (gap <= 1) return gap ? point + 1 : UINT32_MAX;
    uint64_t random = random_next(state);
    int zeros = __builtin_clzll(random | 1 << 20);
    uint64_t minus_log2 = (uint64_t)zeros * 256 + 255 - (uint8_t)(random >> (55 - zeros));
    return (uint32_t)MIN(point + 1 + (minus_log2 * gap >> 16), UINT32_MAX);
}

void noise_silence(noise *noise) {
    for (int kind = 0; kind < POINT_KINDS; kind++) noise->next[kind] = UINT32_MAX;
}

/* Anywhere in what is left of the reference run's length, and as often at either end of that as elsewhere. */
static void place_weather(noise *noise, uint32_t run_length) {
    uint32_t first = noise->next[POINT_ARRIVAL], length = noise->recipe.weather.arrivals;
    uint32_t middle = first + (uint32_t)random_below(&noise->random, MAX(run_length, first) - first + 1);
    noise->next[POINT_ARRIVAL] = middle - MIN(middle - first, length / 2);
    noise->last_arrival = noise->next[POINT_ARRIVAL] + length;
}

void noise_start(noise *noise, const trial *trial, const gene *gene) {
    const ao_world *world = trial->world;
    const recipe *recipe = &noise->recipe;
    recipe_draw(&noise->recipe, trial, gene->detail % PROFILE_COUNT, gene->length);
    noise->random = hash_mix(gene->value);
    noise->climate = random_next(&noise->random);
    /* Repeats and retries make more points to strike; without a bound that could feed itself. */
    noise->most_faults = world->fired.count + 100 + 2 * (size_t)trial->reference.points[POINT_ARRIVAL];
    fill_actions(noise);
    for (int kind = 0; kind < POINT_KINDS; kind++) {
        uint32_t passed = world->run.points[kind].count;
        noise->gaps[kind] = gap_for(recipe->rates[kind]);
        noise->next[kind] =
            after(passed - (passed && kind == POINT_ARRIVAL), noise->gaps[kind], &noise->random);
    }
    noise->last_arrival = UINT32_MAX;
    if (recipe->weather.arrivals) place_weather(noise, trial->reference.points[POINT_ARRIVAL]);
}

static uint32_t fortune(uint64_t spell, uint64_t subject) {
    return (uint32_t)hash_mix(spell + subject * GOLDEN_RATIO) % CERTAIN;
}

static bool is_in_bad_weather(const noise *noise, const run_state *run, const route *route) {
    const weather *weather = &noise->recipe.weather;
    uint64_t spell = noise->climate + (((uint64_t)run->now_us + (noise->climate >> 20)) >> weather->octave);
    uint64_t sender = route->from->index, receiver = route->node->index, subject = 0;
    if (weather->subject & BY_EITHER_END)
        return MIN(fortune(spell, sender), fortune(spell, receiver)) < weather->share;
    if (weather->subject & BY_MESSAGE) subject = run->points[POINT_ARRIVAL].count;
    if (weather->subject & BY_SENDER) subject += sender * MAX_NODES;
    if (weather->subject & BY_RECEIVER) subject += receiver;
    if (weather->subject & BY_TYPE) subject += route->type_hash;
    return fortune(spell, subject) < weather->share;
}

bool noise_draw(noise *noise, const ao_world *world, point_kind kind, const event *event, strike *drawn) {
    static const gene_kind kinds[POINT_KINDS] = {[POINT_TIMER] = GENE_LATE_TIMER,
                                                 [POINT_HANDLER] = GENE_CRASH_BEFORE_HANDLER,
                                                 [POINT_EFFECT] = GENE_CRASH_AFTER_EFFECT,
                                                 [POINT_MAYBE] = GENE_MAYBE};
    const run_state *run = &world->run;
    const recipe *recipe = &noise->recipe;
    if (run->now_us >= run->horizon_us ||
        (kind == POINT_ARRIVAL && run->points[kind].count > noise->last_arrival) ||
        world->fired.count >= noise->most_faults) {
        noise->next[kind] = UINT32_MAX;
        return false;
    }
    noise->next[kind] = after(run->points[kind].count, noise->gaps[kind], &noise->random);
    uint64_t bits = random_next(&noise->random);
    if (kind == POINT_ARRIVAL && recipe->weather.subject) {
        uint32_t rate = recipe->weather.rates[is_in_bad_weather(noise, run, event->route)];
        if (bits >> 32 >= (uint64_t)rate * (UINT32_MAX / CERTAIN + 1)) return false;
    }
    gene_kind action = kind == POINT_ARRIVAL ? noise->actions[bits % sizeof noise->actions] : kinds[kind];
    /* A model with no messages gets its outages here. */
    if (kind == POINT_HANDLER && bits & 1) action = bits & 2 ? GENE_PAUSE : GENE_CRASH;
    length_range range =
        action >= GENE_CRASH && action <= GENE_CRASH_AFTER_EFFECT ? recipe->downtimes : recipe->delays;
    uint32_t above = (uint32_t)(bits >> 16 & UINT16_MAX) * (uint32_t)(range.longest - range.shortest) >> 16;
    uint16_t length = (uint16_t)(range.shortest + above);
    *drawn = (strike){{.kind = action, .detail = (uint8_t)(bits >> 8), .value = (uint32_t)(bits >> 32)},
                      range.in_steps ? length_of_step(length) : length_on_route(world, event->route, length)};
    return true;
}
