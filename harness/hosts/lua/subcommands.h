/* The subcommands that only Lua models have. Each returns the exit status. */
#ifndef LUA_SUBCOMMANDS_H
#define LUA_SUBCOMMANDS_H

#include "json.h"

#include <stdio.h>

typedef struct invocation {
    char **operands; /* ends with NULL */
    FILE *stream;    /* for people */
    json_t *answer;  /* for --json */
    buffer problem;  /* goes with exit status 2 */
} invocation;

int test_main(invocation *invocation);
int globals_main(invocation *invocation);

#endif
