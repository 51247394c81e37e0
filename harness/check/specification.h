/* What an operation does to its key's state, under a built-in specification or the model's own. */
#ifndef CHECK_SPECIFICATION_H
#define CHECK_SPECIFICATION_H

#include "check/operation.h"

typedef enum result_form {
    RESULT_IGNORED,
    RESULT_ANY,
    RESULT_NUMBER,
    RESULT_BOOLEAN,
    RESULT_MEMBERS,
    RESULT_NUMBER_OR_NIL, /* in these two, nil is not compared */
    RESULT_BOOLEAN_OR_NIL,
    RESULT_TRUE_IF_NIL
} result_form;

typedef struct transition {
    const datum *state, *result;
} transition;

typedef struct verb {
    const char *name;
    unsigned arguments;
    result_form result;
    bool only_reads;
    transition (*step)(ao_world *world, const datum *state, const datum *const *arguments);
} verb;

typedef enum state_form { STATE_ANY, STATE_NUMBER, STATE_LIST } state_form;

typedef struct specification {
    const char *name;
    state_form state;
    verb verbs[5]; /* ends with {0} */
} specification;

/* Each of these reports the mistake, if there is one, and gives NULL or false. */
const specification *specification_named(ao_world *world, ao_site site, const ao_history_config *config);
bool specification_accepts_call(ao_world *world, ao_site site, operation *operation); /* sets its verb */
bool specification_accepts_result(ao_world *world, ao_site site, operation *operation,
                                  ao_value result); /* sets it */

const datum *specification_first_state(ao_world *world, const history *history);
transition specification_step(ao_world *world, const operation *operation, const datum *state);

/* Whether it changes no state in which it gives its result. */
bool operation_only_observes(const operation *operation);

#endif
