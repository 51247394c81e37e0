/* Noise: faults drawn from a seed. All arithmetic is in integers, so that bytes mean the same everywhere. */
#include "search/noise.h"

#include "search/length.h"

enum { CHOICES_THAT_MAY_CRASH = 8 };

static void fill_actions(noise *noise) {
    uint32_t total = recipe_total_weight(&noise->recipe), so_far = 0, filled = 0;
    memset(noise->actions, DIRECTIVE_LAG, sizeof noise->actions);
    for (int kind = 0; total && kind < DIRECTIVE_KINDS; kind++) {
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
    for (int kind = 0; kind < POINT_KINDS; kind++) noise->next[kind] = noise->extra.next[kind] = UINT32_MAX;
}

/* Anywhere in what is left of the reference run's length, and as often at either end of that as elsewhere. */
static void place_targeting(noise *noise, uint32_t run_length) {
    uint32_t first = noise->next[POINT_ARRIVAL], length = noise->recipe.targeting.arrivals;
    uint32_t middle = first + (uint32_t)random_below(&noise->random, MAX(run_length, first) - first + 1);
    noise->next[POINT_ARRIVAL] = middle - MIN(middle - first, length / 2);
    noise->last_arrival = noise->next[POINT_ARRIVAL] + length;
}

static void start_extra(noise *noise, const ao_world *world, const extra_kinds *extras) {
    extra_noise *extra = &noise->extra;
    extra->kinds = extras;
    extra->random = hash_mix(noise->target_seed);
    for (int kind = 0; kind < POINT_KINDS; kind++) {
        extra->gaps[kind] = gap_for(noise->recipe.extra_rates[kind]);
        extra->next[kind] = after(world->faults->points[kind].count, extra->gaps[kind], &extra->random);
    }
}

void noise_start(noise *noise, const trial *trial, const extra_kinds *extras, const directive *directive) {
    const ao_world *world = trial->world;
    const recipe *recipe = &noise->recipe;
    recipe_draw(&noise->recipe, trial, extras, directive->detail, directive->length);
    noise->random = hash_mix(directive->value);
    noise->target_seed = random_next(&noise->random);
    /* Repeats and retries make more points to strike; without a bound that could feed itself. */
    noise->most_faults =
        world->faults->fired.count + 100 + 2 * (size_t)trial->reference.points[POINT_ARRIVAL];
    fill_actions(noise);
    for (int kind = 0; kind < POINT_KINDS; kind++) {
        uint32_t passed = world->faults->points[kind].count;
        noise->gaps[kind] = gap_for(recipe->rates[kind]);
        noise->next[kind] =
            after(passed - (passed && kind == POINT_ARRIVAL), noise->gaps[kind], &noise->random);
    }
    if (extras->count) start_extra(noise, world, extras);
    noise->reference = &trial->reference;
    if (recipe->balance.share) noise->census = (census){0};
    noise->last_arrival = UINT32_MAX;
    if (recipe->targeting.arrivals)
        place_targeting(noise,
                        directive->kind == DIRECTIVE_BRANCH ? 0 : trial->reference.points[POINT_ARRIVAL]);
}

static uint32_t draw_for_subject(uint64_t period, uint64_t subject) {
    return (uint32_t)hash_mix(period + subject * GOLDEN_RATIO) % CERTAIN;
}

static bool is_targeted(const noise *noise, const ao_world *world, const route *route, uint32_t arrival) {
    const targeting *targeting = &noise->recipe.targeting;
    uint64_t period =
        noise->target_seed + (((uint64_t)world_now(world) + (noise->target_seed >> 20)) >> targeting->octave);
    uint64_t sender = route->from->index, receiver = route->node->index, subject = 0;
    if (targeting->subject & BY_EITHER_END)
        return MIN(draw_for_subject(period, sender), draw_for_subject(period, receiver)) < targeting->share;
    if (targeting->subject & BY_MESSAGE) subject = arrival;
    if (targeting->subject & BY_SENDER) subject += sender * MAX_NODES;
    if (targeting->subject & BY_RECEIVER) subject += receiver;
    if (targeting->subject & BY_TYPE) subject += route->type_hash;
    return draw_for_subject(period, subject) < targeting->share;
}

static bool is_spent(const noise *noise, const ao_world *world) {
    return faults_have_ended(world) || world->faults->fired.count >= noise->most_faults;
}

static inline int64_t draw_length(const recipe *recipe, const ao_world *world, const route *route,
                                  fault_kind kind, uint64_t bits) {
    length_range range = fault_rows[kind].action == ACTION_CRASH ? recipe->downtimes : recipe->delays;
    uint32_t above = (uint32_t)(bits >> 16 & UINT16_MAX) * (uint32_t)(range.longest - range.shortest) >> 16;
    uint16_t length = (uint16_t)(range.shortest + above);
    return range.in_steps ? length_of_step(length) : length_on_route(world, route, length);
}

/* At the rate of answers, a node with many points would never stay up, nor get any work done. So a
 * transport's kinds each strike about as often as the seed says: as in a swarm, often never. */
static bool is_spared(const noise *noise, fault_kind kind, uint64_t chance) {
    static const uint8_t strikes[] = {0, 0, 1, 1, 1, 2, 4, 16};
    const reference *reference = noise->reference;
    if (fault_rows[kind].needs_transport) {
        uint64_t wanted = strikes[hash_pair(noise->target_seed, kind) % COUNT_OF(strikes)];
        return chance * reference->choices[kind] * noise->recipe.rates[POINT_CHOICE] >> 16 >=
               wanted * CERTAIN;
    }
    return fault_rows[kind].action == ACTION_CRASH &&
           chance * reference->points[POINT_CHOICE] >> 16 >= CHOICES_THAT_MAY_CRASH;
}

static bool is_left_out(const noise *noise, fault_kind kind) {
    return fault_rows[kind].needs_transport && hash_pair(noise->target_seed, kind) & 1;
}

/* A class that the reference run does not have is the work of recovery, and rare until it has been seen
 * often. */
static bool is_due(noise *noise, const ao_world *world, point_kind kind, const event *event) {
    const balance *balance = &noise->recipe.balance;
    uint64_t class = point_class(world, kind, event), drawn = random_next(&noise->random) % CERTAIN;
    /* The run's own census has only the points that were drawn, so its count already has the rate in it. */
    uint64_t usual = (uint64_t)census_count(&noise->reference->census, class) * noise->recipe.rates[kind];
    uint64_t so_far = (uint64_t)census_add(&noise->census, class) * CERTAIN;
    return drawn * MAX(usual, so_far) / CERTAIN < balance->strikes[kind] &&
           draw_for_subject(noise->target_seed, class) < balance->share;
}

static directive_kind draw_at_effect(noise *noise) {
    const balance *balance = &noise->recipe.balance;
    if (random_below(&noise->random, CERTAIN) >= balance->outage_share) return DIRECTIVE_CRASH_AFTER_EFFECT;
    return (directive_kind)random_set_bit(&noise->random, balance->outages);
}

bool noise_draw(noise *noise, const ao_world *world, point_kind kind, const event *event, strike *drawn) {
    uint32_t point = world->faults->points[kind].count;
    static const directive_kind kinds[POINT_KINDS] = {[POINT_TIMER] = DIRECTIVE_LATE_TIMER,
                                                      [POINT_HANDLER] = DIRECTIVE_CRASH_BEFORE_HANDLER,
                                                      [POINT_EFFECT] = DIRECTIVE_CRASH_AFTER_EFFECT,
                                                      [POINT_CHOICE] = DIRECTIVE_ANSWER};

    const recipe *recipe = &noise->recipe;
    if (is_spent(noise, world) || (kind == POINT_ARRIVAL && point > noise->last_arrival)) {
        noise->next[kind] = UINT32_MAX;
        return false;
    }
    noise->next[kind] = after(point, noise->gaps[kind], &noise->random);
    uint64_t bits = random_next(&noise->random);
    if (kind == POINT_ARRIVAL && recipe->targeting.subject) {
        /* Both are worked out, so that the branch waits for no load after the hash. */
        uint32_t drawn_rate = (uint32_t)(bits >> 32) / (UINT32_MAX / CERTAIN + 1);
        bool if_targeted = drawn_rate < recipe->targeting.rates[true],
             if_not = drawn_rate < recipe->targeting.rates[false];
        if (!(if_not | (if_targeted & is_targeted(noise, world, event->route, point)))) return false;
    }
    bool is_balanced = recipe->balance.strikes[kind];
    if (is_balanced && !is_due(noise, world, kind, event)) return false;
    directive_kind action =
        kind == POINT_ARRIVAL ? noise->actions[bits % sizeof noise->actions] : kinds[kind];
    if (kind == POINT_EFFECT && is_balanced) action = draw_at_effect(noise);
    /* A model with no messages gets its outages here. */
    if (kind == POINT_HANDLER && bits & 1) action = bits & 2 ? DIRECTIVE_PAUSE : DIRECTIVE_CRASH;
    fault_kind fault = kind == POINT_CHOICE ? event->route->id.asks : directive_meanings[action].fault;
    if (kind == POINT_CHOICE &&
        (is_balanced ? is_left_out(noise, fault) : is_spared(noise, fault, (uint16_t)bits)))
        return false;
    *drawn = (strike){{.kind = action, .detail = (uint8_t)(bits >> 8), .value = (uint32_t)(bits >> 32)},
                      draw_length(recipe, world, event->route, fault, bits)};
    return true;
}

bool noise_draw_extra(noise *noise, const ao_world *world, point_kind kind, const event *event,
                      strike *drawn) {
    extra_noise *extra = &noise->extra;
    extra->next[kind] = is_spent(noise, world)
                            ? UINT32_MAX
                            : after(world->faults->points[kind].count, extra->gaps[kind], &extra->random);
    uint32_t total = 0;
    size_t chosen = 0;
    for (size_t at = 0; at < extra->kinds->count; at++) {
        uint32_t weight =
            points_to_draw_at(extra->kinds->kinds[at]) & AT(kind) ? noise->recipe.extra_weights[at] : 0;
        total += weight;
        if (random_below(&extra->random, total) < weight) chosen = at;
    }
    uint64_t bits = random_next(&extra->random);
    *drawn = (strike){{.kind = DIRECTIVE_EXTRA, .detail = (uint8_t)chosen, .value = (uint32_t)(bits >> 32)},
                      draw_length(&noise->recipe, world, event->route, extra->kinds->kinds[chosen], bits)};
    return total && !is_spent(noise, world);
}
