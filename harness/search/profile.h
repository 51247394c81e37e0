/* The profiles that a noise record can name. No one of them finds every bug, so searches mix them. Stored
 * inputs hold these numbers: new ones go at the end. */
#ifndef SEARCH_PROFILE_H
#define SEARCH_PROFILE_H

typedef enum profile {
    PROFILE_QUIET,    /* no more noise */
    PROFILE_UNIFORM,  /* fixed rates for each message: the baseline that a plain random tester has */
    PROFILE_SWARM,    /* some kinds of fault, at one drawn density */
    PROFILE_SPARSE,   /* a handful of faults in the whole run */
    PROFILE_TARGETED, /* for a while some links, nodes or types are hit every time, and the rest are left
                       * alone
                       */
    PROFILE_SHUFFLE,  /* short lags and holds alone */
    PROFILE_COUNT
} profile;

#endif
