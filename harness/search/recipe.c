/* Draws a profile's recipes. All that they know of a model comes from its contract and its reference run. */
#include "search/recipe.h"

#include "search/length.h"
#include "sim/contract.h"

enum { PERCENT = CERTAIN / 100, NEVER_CHANGES = 62, OCTAVES_OF_TIMEOUTS = 10 };

typedef struct drawing {
    recipe *recipe;
    const trial *trial;
    uint64_t random;
    bool is_first; /* a profile of the first release, whose recipes must stay as they are */
} drawing;

static uint32_t below(drawing *drawing, size_t bound) {
    return (uint32_t)random_below(&drawing->random, bound);
}

static const fault_row *row_of(directive_kind kind) {
    return &fault_rows[directive_meanings[kind].fault];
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

/* Any up to the horizon. For a first profile, that of one of the model's timers if it has some. */
static int draw_timeout_octave(drawing *drawing) {
    uint64_t octaves = drawing->is_first ? drawing->trial->reference.timer_octaves : 0;
    if (!octaves) {
        unsigned most = octave_of(drawing->trial->world->clock->horizon_us),
                 least = MIN(octave_of(AO_MS(1)), most);
        if (!drawing->is_first) least = most - MIN(most, OCTAVES_OF_TIMEOUTS);
        return (int)(least + below(drawing, most + 1 - least));
    }
    return (int)random_set_bit(&drawing->random, octaves);
}

/* From that many doublings below a timeout to that many above. */
static length_range around_timeout(drawing *drawing, int lower, int higher) {
    int octave = draw_timeout_octave(drawing);
    return (length_range){(uint16_t)(MAX(octave - lower, 0) * STEPS_PER_OCTAVE),
                          (uint16_t)((octave + 1 + higher) * STEPS_PER_OCTAVE), true};
}

static void draw_lengths_around_timers(drawing *drawing) {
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

static length_range in_eighths(const uint8_t *ends) {
    return (length_range){(uint16_t)(ends[0] * LONGEST / 8), (uint16_t)(ends[1] * LONGEST / 8), false};
}

/* A timer's length says little where it is a tick that drives counters. So a recipe takes a band of the scale
 * from a latency to the horizon: wide or narrow, and more often long, since a delay does most once it
 * outlasts some time-out. Restarts are more often short, so that what was under way meets them. */
static void draw_lengths(drawing *drawing) {
    static const uint8_t delays[][2] = {{0, 8}, {0, 8}, {2, 8}, {4, 8}, {6, 8}, {1, 4},
                                        {3, 5}, {4, 6}, {5, 7}, {5, 7}, {2, 6}},
                         downtimes[][2] = {{0, 8}, {0, 2}, {0, 4}, {2, 6}, {4, 8}};
    if (drawing->is_first) {
        draw_lengths_around_timers(drawing);
        return;
    }
    drawing->recipe->delays = in_eighths(ONE_OF(drawing, delays));
    drawing->recipe->downtimes = in_eighths(ONE_OF(drawing, downtimes));
}

/* The faults that do not strike arrivals. Each kind is left out of many recipes. */
static void draw_local_faults(drawing *drawing) {
    uint32_t *rates = drawing->recipe->rates;
    if (below(drawing, 4)) rates[POINT_EFFECT] = rate_for(drawing, POINT_EFFECT, draw_scale(drawing, 1, 3));
    if (below(drawing, drawing->is_first ? 2 : 4)) rates[POINT_CHOICE] = draw_scale(drawing, 3 * PERCENT, 4);
    if (!below(drawing, 3)) rates[POINT_TIMER] = rate_for(drawing, POINT_TIMER, draw_scale(drawing, 1, 3));
    if (below(drawing, 2)) rates[POINT_HANDLER] = rate_for(drawing, POINT_HANDLER, draw_scale(drawing, 1, 2));
}

/* Swarm testing: leaving kinds out lets the rest build up states that the others would break. */
static void draw_swarm(drawing *drawing, uint32_t rate) {
    uint64_t coins = random_next(&drawing->random);
    for (int kind = DIRECTIVE_HOLD; kind <= DIRECTIVE_CRASH; kind++, coins >>= 3)
        drawing->recipe->weights[kind] =
            (coins & 7) < 3 ? 0 : (uint32_t)row_of(kind)->swarm_weight << (coins & 1);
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

static uint32_t draw_local_rate(drawing *drawing) {
    return CERTAIN / 2 >> below(drawing, 3);
}

/* A crash in the handler, or an outage right after it. */
static void draw_faults_at_effects(drawing *drawing) {
    static const uint32_t crashes[] = {0, 25, 50, 100, 200, 400},
                          outages[] = {0, 0, 0, 0, 0, 25, 50, 100, 200};
    balance *balance = &drawing->recipe->balance;
    unsigned allowed = drawing->trial->world->contract->allowed;
    uint32_t crash = allowed & AO_CRASH ? ONE_OF(drawing, crashes) : 0, outage = ONE_OF(drawing, outages);
    balance->strikes[POINT_EFFECT] = (crash + outage) * PERCENT;
    drawing->recipe->rates[POINT_EFFECT] = crash + outage ? draw_local_rate(drawing) : 0;
    balance->outage_share = outage * CERTAIN / MAX(crash + outage, 1);
    for (int kind = DIRECTIVE_PAUSE; kind <= DIRECTIVE_CRASH; kind++)
        if (fault_kind_is_allowed(directive_meanings[kind].fault, allowed)) balance->outages |= 1U << kind;
    if (below(drawing, 4)) balance->outages = 1U << random_set_bit(&drawing->random, balance->outages);
}

/* At one rate for all points, nearly every fault hits a heartbeat or a tick. Deep bugs lie behind the rare
 * ones: a vote, a hand-over, the first step of a recovery. */
static void draw_balanced(drawing *drawing) {
    static const uint32_t arrivals[] = {0, 1, 1, 4, 4, 8, 16, 64}, choices[] = {0, 0, 0, 1, 2, 4},
                          rates[] = {25, 40, 60, 90}, shares[] = {100, 70};
    static const uint8_t mixes[][DIRECTIVE_CRASH + 1 - DIRECTIVE_HOLD] = {
        {0, 1, 0, 0}, {0, 1, 1, 0}, {0, 2, 0, 1},          {1, 2, 0, 0},
        {1, 4, 3, 1}, {0, 1, 4, 0}, {1, 8, 5, 1, 1, 1, 1}, {0, 0, 0, 0, 1, 2, 1}};
    recipe *recipe = drawing->recipe;
    balance *balance = &recipe->balance;
    const uint8_t *mix = ONE_OF(drawing, mixes);
    for (int kind = DIRECTIVE_HOLD; kind <= DIRECTIVE_CRASH; kind++)
        recipe->weights[kind] = mix[kind - DIRECTIVE_HOLD];
    draw_lengths(drawing);
    draw_local_faults(drawing);
    draw_faults_at_effects(drawing);
    balance->share = ONE_OF(drawing, shares) * CERTAIN / 100;
    balance->strikes[POINT_ARRIVAL] = ONE_OF(drawing, arrivals) * CERTAIN;
    if (balance->strikes[POINT_ARRIVAL]) recipe->rates[POINT_ARRIVAL] = ONE_OF(drawing, rates) * PERCENT;
    balance->strikes[POINT_CHOICE] = ONE_OF(drawing, choices) * CERTAIN;
    if (balance->strikes[POINT_CHOICE]) recipe->rates[POINT_CHOICE] = draw_local_rate(drawing);
}

static void draw_profile(drawing *drawing, profile profile) {
    recipe *recipe = drawing->recipe;
    switch (profile) {
    case PROFILE_UNIFORM:
        recipe->rates[POINT_ARRIVAL] = 22 * PERCENT;
        recipe->rates[POINT_CHOICE] = 5 * PERCENT;
        for (int kind = DIRECTIVE_HOLD; kind <= DIRECTIVE_CRASH; kind++)
            recipe->weights[kind] = row_of(kind)->uniform_weight;
        break;
    case PROFILE_FIRST_SWARM: draw_swarm(drawing, draw_scale(drawing, 2 * PERCENT, 4)); break;
    case PROFILE_FIRST_SPARSE:
        draw_swarm(drawing, rate_for(drawing, POINT_ARRIVAL, draw_scale(drawing, 1, 3)));
        break;
    case PROFILE_SWARM:
        draw_swarm(drawing, rate_for(drawing, POINT_ARRIVAL, draw_scale(drawing, 2, 6)));
        break;
    case PROFILE_BALANCED: draw_balanced(drawing); break;
    case PROFILE_FIRST_TARGETED:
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

/* A few in the run, or at one drawn density; and as in a swarm, each kind is often left out. */
static void draw_extra_faults(drawing *drawing, const extra_kinds *extras, profile profile) {
    recipe *recipe = drawing->recipe;
    if (profile == PROFILE_QUIET || profile == PROFILE_SHUFFLE || profile >= PROFILE_COUNT) return;
    for (size_t at = 0; at < extras->count; at++) {
        const fault_row *row = &fault_rows[extras->kinds[at]];
        uint8_t weight = profile == PROFILE_UNIFORM ? row->uniform_weight
                         : below(drawing, 4)        ? row->swarm_weight
                                                    : 0;
        recipe->extra_weights[at] = weight;
        for (point_kind point = 0; weight && point < POINT_KINDS; point++) {
            if (!(points_to_draw_at(extras->kinds[at]) & AT(point))) continue;
            uint32_t rate = profile == PROFILE_UNIFORM ? weight * PERCENT / 2
                            : below(drawing, 4)        ? rate_for(drawing, point, draw_scale(drawing, 1, 2))
                                                       : draw_scale(drawing, 2 * PERCENT, 4);
            recipe->extra_rates[point] = MIN(recipe->extra_rates[point] + rate, CERTAIN);
        }
    }
}

static void leave_out_forbidden(recipe *recipe, unsigned allowed) {
    for (int kind = DIRECTIVE_HOLD; kind <= DIRECTIVE_CRASH; kind++)
        if (!fault_kind_is_allowed(directive_meanings[kind].fault, allowed)) recipe->weights[kind] = 0;
    if (!(allowed & AO_CRASH) && !recipe->balance.share) recipe->rates[POINT_EFFECT] = 0;
    if (!(allowed & (AO_CRASH | AO_PAUSE))) recipe->rates[POINT_HANDLER] = 0;
    if (!(allowed & AO_LATE_TIMERS)) recipe->rates[POINT_TIMER] = 0;
}

uint32_t recipe_total_weight(const recipe *recipe) {
    uint32_t total = 0;
    for (int kind = 0; kind < DIRECTIVE_KINDS; kind++) total += recipe->weights[kind];
    return total;
}

void recipe_draw(recipe *recipe, const trial *trial, const extra_kinds *extras, profile profile,
                 uint16_t number) {
    const ao_world *world = trial->world;
    *recipe = (struct recipe){.delays.longest = LONGEST, .downtimes.longest = LONGEST};
    drawing drawing = {recipe, trial, hash_pair(number, profile), profile < PROFILE_SWARM};
    draw_profile(&drawing, profile);
    if (extras->count) draw_extra_faults(&drawing, extras, profile);
    uint32_t wanted = recipe_total_weight(recipe);
    leave_out_forbidden(recipe, world->contract->allowed);
    /* The baseline keeps each kind's own rate; the others give a forbidden kind's share to the rest. */
    if (profile == PROFILE_UNIFORM && wanted)
        recipe->rates[POINT_ARRIVAL] = recipe->rates[POINT_ARRIVAL] * recipe_total_weight(recipe) / wanted;
}
