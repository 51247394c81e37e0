/* What a run knows of its faults: where it asks for them, which have fired, and which are in force. */
#ifndef SIM_FAULT_STATE_H
#define SIM_FAULT_STATE_H

#include "sim/event.h"

typedef struct points {
    uint32_t count;
    uint32_t ask_at;    /* no point before this one needs an answer */
    uint32_t choose_at; /* the next one that the chooser wants */
    bool has_given;     /* a given fault aims at this kind */
} points;

/* Adds faults as the run goes, through inject.h, and sets the `choose_at` of the next point that it wants. */
typedef struct chooser {
    void (*choose)(void *self, point_kind kind, event *event);
    void *self;
} chooser;

typedef struct fault_state {
    points points[POINT_KINDS];
    VECTOR(outage *) cuts;
    chooser chooser;
    faults fired;
    uint32_t choices[MAX_FAULT_KINDS]; /* the points so far that each kind could answer */
    uint32_t drops, crashes;           /* spent of the budgets */
    size_t cutting_short;              /* the place among the fired of the crash inside the running handler */
    VECTOR(struct given_fault *) given;
    VECTOR(event_reference) waiting; /* for an outage to end */
} fault_state;

void faults_attach(ao_world *world);
void faults_begin_run(fault_state *state);

#endif
