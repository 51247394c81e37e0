/* What a program gets for each name that it does not define. */
#ifndef PROGRAM_NAMES_H
#define PROGRAM_NAMES_H

#include "kit/code.h"

typedef struct simulated_call {
    const char *name;
    any_function *function;
} simulated_call;

#define SIMULATED_CALL(entry, name, function) \
    static const simulated_call entry \
        __attribute__((used, section("anyorder_calls"))) = {name, (any_function *)(function)}

/* Starts the definition of simulated_NAME(), which programs get in place of NAME(). */
#define CALL(result, name, ...) \
    static result simulated_##name(__VA_ARGS__); \
    SIMULATED_CALL(entry_##name, #name, simulated_##name); \
    static result simulated_##name(__VA_ARGS__)
/* They also get it in place of `other`, which may have more parameters after the same ones. */
#define ALIAS(other, name) SIMULATED_CALL(entry_##other, #other, simulated_##name)

/* In the order of their names. */
const simulated_call *simulated_calls(size_t *count);
/* NULL if it is not simulated. */
any_function *simulated_function(const char *name);

#endif
