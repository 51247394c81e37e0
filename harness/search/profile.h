/* The profiles that a noise record can name. No one of them finds every bug, so searches mix them. Stored
 * inputs hold these numbers: new ones go at the end. */
#ifndef SEARCH_PROFILE_H
#define SEARCH_PROFILE_H

typedef enum profile {
    PROFILE_QUIET,   /* no more noise */
    PROFILE_UNIFORM, /* fixed rates for each message: the baseline that a plain random tester has */
    /* Only stored inputs have these four. The first three draw their lengths around the model's timers. */
    PROFILE_FIRST_SWARM,
    PROFILE_FIRST_SPARSE,
    PROFILE_FIRST_TARGETED,
    PROFILE_SHUFFLE,  /* short lags and holds alone */
    PROFILE_SWARM,    /* some kinds of fault, at one drawn density */
    PROFILE_TARGETED, /* for a while some links, nodes or types are hit every time, and the rest seldom */
    PROFILE_BALANCED, /* each class of point is struck about as often, however rare or common it is */
    PROFILE_COUNT
} profile;

#endif
