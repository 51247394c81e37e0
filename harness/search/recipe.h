/* A recipe says what noise is like: which faults, how often, how long, and aimed at what. */
#ifndef SEARCH_RECIPE_H
#define SEARCH_RECIPE_H

#include "check/trial.h"
#include "search/directive.h"
#include "search/profile.h"

enum { CERTAIN = 1 << 20 };

/* What messages must share to be targeted together. */
enum { BY_SENDER = 1, BY_RECEIVER = 2, BY_TYPE = 4, BY_EITHER_END = 8, BY_MESSAGE = 16 };

typedef struct targeting {
    unsigned subject;  /* 0 for no targeting */
    uint32_t share;    /* of the subjects that are targeted, out of CERTAIN */
    uint32_t rates[2]; /* at which the others' messages are struck, and theirs */
    uint32_t arrivals; /* how many it lasts for; 0 for all */
    unsigned octave;   /* it changes each 2 to this power microseconds */
} targeting;

/* Thins out the points that a recipe's rate draws, for each kind that has `strikes`. Shares are out of
 * CERTAIN. */
typedef struct balance {
    uint32_t strikes[POINT_KINDS]; /* of each class of point in a run, times CERTAIN */

    uint32_t share;        /* of the classes that are struck at all */
    uint32_t outage_share; /* of the strikes at effects, which start an outage and let the handler finish */
    unsigned outages;      /* a bit for each directive kind that they may be */
} balance;

typedef struct length_range {
    uint16_t shortest, longest;
    bool in_steps; /* of length_of_step(); otherwise they are as in a record */
} length_range;

typedef struct recipe {
    uint32_t rates[POINT_KINDS];       /* out of CERTAIN */
    uint32_t weights[DIRECTIVE_KINDS]; /* of what happens to an arrival that is struck */
    length_range delays, downtimes;
    targeting targeting;
    balance balance;
    uint32_t extra_rates[POINT_KINDS];
    uint8_t extra_weights[MAX_FAULT_KINDS]; /* by place among the extra kinds */
} recipe;

/* It has only the kinds of fault that the world allows somewhere. An unknown profile is quiet. */
void recipe_draw(recipe *recipe, const trial *trial, const extra_kinds *extras, profile profile,
                 uint16_t number);
uint32_t recipe_total_weight(const recipe *recipe);

#endif
