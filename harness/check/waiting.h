/* Handlers that wait: how long they keep a run going, and which of them are stuck at its end. */
#ifndef CHECK_WAITING_H
#define CHECK_WAITING_H

#include "sim/world.h"

typedef struct wait_place {
    uint64_t hash;
    int64_t last_us; /* when a wait last began there */
    bool is_home;    /* a handler is left there, as a server's loop is, and not merely passing */
} wait_place;

/* Where the reference run has handlers waiting towards its end. */
typedef struct usual_waits {
    const wait_place *places;
    size_t count;
} usual_waits;

typedef struct waits {
    VECTOR(uint64_t) loops; /* the places of loops that a reference run has shown to have no end */
    /* For one run. */
    const usual_waits *usual; /* NULL if the run is compared with none */
    VECTOR(struct waiter *) open;
    VECTOR(wait_place) visited;
    uint32_t polls;     /* the open waits that have a timeout and are in one of those loops */
    uint32_t last_step; /* up to which a loop is given time to end; 0 until the settle time is over */
    bool is_given_up;
} waits;

void waits_begin_run(waits *waits);
void waits_free(waits *waits);
void waits_crash(ao_node *node);
/* Whether a run with no stated settle time goes on past the default one. */
bool waits_may_run_on(const ao_world *world);

/* After a reference run. True if it met new loops with no end, and so must be made again to settle. */
bool waits_learn_loops(ao_world *world);
usual_waits waits_keep_usual(ao_world *world, arena *arena);
void waits_check_at_end(ao_world *world);

#endif
