/* The kinds of failure, as files and reports name them. */
#include "schedule/failure_kind.h"

const char *const failure_kind_names[FAILURE_KINDS + 1] = {
    "diverged", "disagree", "token-twice", "token-lost",       "token-mismatch", "invariant",
    "stuck",    "crash",    "hang",        "nondeterministic", "unreached",      "not-linearizable"};
