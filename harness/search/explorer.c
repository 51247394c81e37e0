/* A behaviour is a kind of step, or two kinds in a row at one node. A step's kind is its event's type and
 * what its handler did, so a tick that starts an election differs from one that sends heartbeats. */
#include "search/explorer.h"

#include "search/mutate.h"
#include "sim/route.h"
#include "sim/virtual_clock.h"

enum {
    PLACE_BITS = 16,
    MOST_BEHAVIOURS = 1 << 13,
    MOST_NOTES = 1 << 15,
    KEPT_DIRECTIVES = 12,
    NODE_PLACES = 64
};
/* Common behaviours are seldom chosen, so their ways are seldom worth the copying. */
enum { COMMON_RUNS = 64, COMMON_RENEWED_ONE_IN = 16, CONTENDERS = 4 };

/* An input that has a behaviour at a step. */
typedef struct way {
    uint32_t step, count;
    directive directives[KEPT_DIRECTIVES];
} way;

typedef struct behaviour {
    uint32_t last_run, runs;
} behaviour;

struct explorer {
    uint32_t run, count;
    uint16_t at_place[1 << PLACE_BITS]; /* a behaviour's number, from 1 */
    behaviour behaviours[MOST_BEHAVIOURS];
    way ways[MOST_BEHAVIOURS];
    step_note notes[MOST_NOTES];
};

typedef struct lesson {
    explorer *explorer;
    const input *input;
    uint32_t step, fresh_from; /* the steps before the second repeat an earlier run */
    uint64_t *random;
} lesson;

explorer *explorer_create(void) {
    return memory_zeroed(sizeof(explorer));
}

step_notes explorer_notes(explorer *explorer) {
    return (step_notes){explorer->notes, explorer->notes + MOST_NOTES};
}

static bool is_before_step(const directive *directive, uint32_t step) {
    return directive->kind != DIRECTIVE_BRANCH || directive->position < step;
}

static void keep_way(way *kept, const lesson *lesson) {
    way way = {.step = lesson->step};
    for (size_t at = 0; at < lesson->input->count; at++) {
        const directive *directive = &lesson->input->directives[at];
        if (!is_before_step(directive, lesson->step + 1)) continue;
        if (way.count == KEPT_DIRECTIVES) return;
        way.directives[way.count++] = *directive;
    }
    *kept = way;
}

/* Ways are renewed, since two runs with one behaviour may differ in all else. */
static inline void see(const lesson *lesson, uint64_t hash) {
    explorer *explorer = lesson->explorer;
    uint16_t *number = &explorer->at_place[hash * GOLDEN_RATIO >> (64 - PLACE_BITS)];
    if (!*number && explorer->count + 1 == MOST_BEHAVIOURS) return;
    if (!*number) *number = (uint16_t)++explorer->count;
    behaviour *seen = &explorer->behaviours[*number];
    if (seen->last_run == explorer->run) return;
    seen->last_run = explorer->run;
    seen->runs++;
    if (lesson->step < lesson->fresh_from || (seen->runs > COMMON_RUNS && seen->runs % COMMON_RENEWED_ONE_IN))
        return;
    way *way = &explorer->ways[*number];
    if (!way->count || random_below(lesson->random, 2)) keep_way(way, lesson);
}

bool explorer_learn(explorer *explorer, const ao_world *world, const input *input, uint64_t *random) {
    lesson lesson = {explorer, input, .random = random};
    for (size_t at = 0; at < input->count; at++)
        if (input->directives[at].kind == DIRECTIVE_BRANCH)
            lesson.fresh_from = MAX(lesson.fresh_from, input->directives[at].position);
    uint64_t last_kinds[NODE_PLACES] = {0}, scenario = hash_text(world->scenario->name, 0);
    uint32_t known = explorer->count;
    explorer->run++;
    for (const step_note *note = explorer->notes;
         note < world->run.notes.next && note->at_us < world->clock->horizon_us; note++) {
        const route *route = note->route;
        lesson.step++;
        if (!note->deeds && route->id.kind == EVENT_TIMER) continue;
        uint64_t kind = route->type_hash + hash_mix(scenario + note->deeds + MIN(note->effects, 2));
        uint64_t *last = &last_kinds[route->node->index % NODE_PLACES];
        see(&lesson, kind);
        see(&lesson, kind + 3 * *last);
        *last = kind;
    }
    return explorer->count > known;
}

static const way *choose_way(const explorer *explorer, uint64_t *random) {
    const way *chosen = NULL;
    uint32_t fewest = UINT32_MAX;
    for (int drawn = 0; explorer->count && drawn < CONTENDERS; drawn++) {
        size_t number = 1 + random_below(random, explorer->count);
        if (!explorer->ways[number].count || explorer->behaviours[number].runs >= fewest) continue;
        fewest = explorer->behaviours[number].runs;
        chosen = &explorer->ways[number];
    }
    return chosen;
}

/* Mostly before the rare step: what made it possible has often happened by then. */
static uint32_t choose_step(uint32_t rare, uint64_t *random) {
    uint64_t where = random_below(random, 8);
    if (where < 5) return rare - (uint32_t)random_below(random, rare);
    return where < 7 ? rare : rare + (uint32_t)random_below(random, 2U << random_below(random, 5));
}

bool explorer_branch(const explorer *explorer, input *input, uint64_t *random) {
    const way *way = choose_way(explorer, random);
    if (!way) return false;
    uint32_t step = choose_step(way->step, random);
    input->count = 0;
    for (size_t at = 0; at < way->count; at++)
        if (is_before_step(&way->directives[at], step))
            input->directives[input->count++] = way->directives[at];
    input_add_branch(input, step, random);
    return true;
}
