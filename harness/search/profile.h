/* The profiles that a noise record can name. No one of them finds every bug, so searches mix them. */
#ifndef SEARCH_PROFILE_H
#define SEARCH_PROFILE_H

typedef enum profile {
    PROFILE_QUIET,   /* no more noise */
    PROFILE_UNIFORM, /* fixed rates for each message: the baseline that a plain random tester has */
    PROFILE_SWARM,   /* some kinds of fault, at one drawn density */
    PROFILE_SPARSE,  /* a handful of faults in the whole run */
    PROFILE_FOCUS,   /* a few message types, hit nearly every time */
    PROFILE_CRASHES, /* crashes right after effects, among other faults */
    PROFILE_BURST,   /* dense for a short stretch */
    PROFILE_SHUFFLE, /* short lags and holds alone */
    PROFILE_COUNT
} profile;

#endif
