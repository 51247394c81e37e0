/* The built-in specifications, and calls to the model's own. */
#include "check/specification.h"

#include "base/hash.h"
#include "base/nearest.h"
#include "sim/ending.h"

#include <stdlib.h>
#include <string.h>

KEY_SPACE(transitions);

static transition with_truth(ao_world *world, const datum *state, bool truth) {
    return (transition){state, datum_of(world, AO_BOOLEAN(truth))};
}

static transition read_state(ao_world *world, const datum *state, const datum *const *arguments) {
    (void)world, (void)arguments;
    return (transition){state, state};
}

static transition write_state(ao_world *world, const datum *state, const datum *const *arguments) {
    (void)world, (void)state;
    return (transition){arguments[0], NULL};
}

static transition compare_and_swap(ao_world *world, const datum *state, const datum *const *arguments) {
    return with_truth(world, state == arguments[0] ? arguments[1] : state, state == arguments[0]);
}

static transition add_number(ao_world *world, const datum *state, const datum *const *arguments) {
    const datum *sum =
        datum_of(world, AO_NUMBER((uint64_t)state->value.number + (uint64_t)arguments[0]->value.number));
    return (transition){sum, sum};
}

static const datum *const *members_of(const datum *list) {
    return list->value.bytes;
}

/* With `added` at that place, or else without what is there. */
static const datum *edit_list(ao_world *world, const datum *list, size_t place, const datum *added) {
    size_t count = 0;
    const datum **edited = memory_zeroed((datum_count(list) + 1) * sizeof(const datum *));
    for (size_t at = 0; at <= datum_count(list); at++) {
        if (at == place && added) edited[count++] = added;
        if (at < datum_count(list) && (at != place || added)) edited[count++] = members_of(list)[at];
    }
    const datum *made = datum_of_list(world, edited, count);
    free(edited);
    return made;
}

/* A set's members rise by hash. Returns whether it has this one. */
static bool find_member(const datum *set, const datum *member, size_t *place) {
    for (*place = 0; *place < datum_count(set) && members_of(set)[*place]->hash < member->hash;) ++*place;
    return *place < datum_count(set) && members_of(set)[*place] == member;
}

static transition contains(ao_world *world, const datum *state, const datum *const *arguments) {
    size_t place;
    return with_truth(world, state, find_member(state, arguments[0], &place));
}

static transition add_member(ao_world *world, const datum *state, const datum *const *arguments) {
    size_t place;
    bool has = find_member(state, arguments[0], &place);
    return with_truth(world, has ? state : edit_list(world, state, place, arguments[0]), !has);
}

static transition remove_member(ao_world *world, const datum *state, const datum *const *arguments) {
    size_t place;
    bool has = find_member(state, arguments[0], &place);
    return with_truth(world, has ? edit_list(world, state, place, NULL) : state, has);
}

static transition enqueue(ao_world *world, const datum *state, const datum *const *arguments) {
    return (transition){edit_list(world, state, datum_count(state), arguments[0]), NULL};
}

static transition dequeue(ao_world *world, const datum *state, const datum *const *arguments) {
    (void)arguments;
    if (!datum_count(state)) return (transition){state, datum_of(world, AO_NIL)};
    return (transition){edit_list(world, state, 0, NULL), members_of(state)[0]};
}

/* A lock is a list of its one owner, or empty. */
static transition acquire(ao_world *world, const datum *state, const datum *const *arguments) {
    return with_truth(world, datum_count(state) ? state : datum_of_list(world, arguments, 1),
                      !datum_count(state));
}

/* clang-format off */
static const specification specifications[] = {
    {"register", STATE_ANY, {{"read", 0, RESULT_ANY, true, read_state},
                             {"write", 1, RESULT_IGNORED, false, write_state},
                             {"cas", 2, RESULT_BOOLEAN, false, compare_and_swap}}},
    {"counter", STATE_NUMBER, {{"read", 0, RESULT_NUMBER, true, read_state},
                               {"add", 1, RESULT_NUMBER_OR_NIL, false, add_number}}},
    {"set", STATE_LIST, {{"read", 0, RESULT_MEMBERS, true, read_state},
                         {"contains", 1, RESULT_BOOLEAN, true, contains},
                         {"add", 1, RESULT_BOOLEAN_OR_NIL, false, add_member},
                         {"remove", 1, RESULT_BOOLEAN_OR_NIL, false, remove_member}}},
    {"queue", STATE_LIST, {{"enqueue", 1, RESULT_IGNORED, false, enqueue},
                           {"dequeue", 0, RESULT_ANY, false, dequeue}}},
    {"lock", STATE_LIST, {{"acquire", 1, RESULT_TRUE_IF_NIL, false, acquire},
                          {"release", 1, RESULT_TRUE_IF_NIL, false, remove_member}}}};
/* clang-format on */

const specification *specification_named(ao_world *world, ao_site site, const ao_history_config *config) {
    nearest nearest = {.wrong = config->specification};
    for (const specification *each = specifications; each < specifications + COUNT_OF(specifications);
         each++) {
        nearest_offer(&nearest, each->name);
        if (strcmp(each->name, config->specification) != 0) continue;
        if (config->initial.kind && each->state == STATE_LIST)
            world_mistake(world, site, "a %s starts empty, and takes no `initial`", each->name);
        if (config->initial.kind && each->state == STATE_NUMBER && config->initial.kind != AO_VALUE_NUMBER)
            world_mistake(world, site, "a counter's `initial` must be a whole number");
        return each;
    }
    world_mistake(world, site, "there is no specification \"%s\"%s", nearest.wrong, nearest_hint(&nearest));
    return NULL;
}

bool specification_accepts_call(ao_world *world, ao_site site, operation *operation) {
    const specification *specification = operation->history->specification;
    if (!specification) return true;
    nearest nearest = {.wrong = name_text(operation->name)};
    const verb *verb = specification->verbs;
    for (; verb->name && strcmp(verb->name, nearest.wrong) != 0; verb++) nearest_offer(&nearest, verb->name);
    if (!verb->name)
        world_mistake(world, site, "a %s has no operation \"%s\"%s", specification->name, nearest.wrong,
                      nearest_hint(&nearest));
    for (unsigned at = verb->arguments; at < AO_MAX_ARGUMENTS; at++)
        if (operation->arguments[at]->value.kind)
            world_mistake(world, site, "a %s's %s takes %u argument%s", specification->name, nearest.wrong,
                          verb->arguments, verb->arguments == 1 ? "" : "s");
    if (verb->step == add_number && operation->arguments[0]->value.kind != AO_VALUE_NUMBER)
        world_mistake(world, site, "a counter's add takes a whole number");
    operation->verb = verb;
    return !world->run.stopped;
}

static int by_hash(const void *first, const void *second) {
    uint64_t a = (*(const datum *const *)first)->hash, b = (*(const datum *const *)second)->hash;
    return (a > b) - (a < b);
}

/* A member that is there twice stays so, and then no state of a set equals it. */
static const datum *datum_of_members(ao_world *world, ao_value result) {
    const datum **members = memory_zeroed((result.count + 1) * sizeof(const datum *));
    for (size_t at = 0; at < result.count; at++) members[at] = datum_of(world, result.members[at]);
    qsort(members, result.count, sizeof(const datum *), by_hash);
    const datum *set = datum_of_list(world, members, result.count);
    free(members);
    return set;
}

/* What the result should have been, or NULL if it is. */
static const char *flaw_in_result(result_form form, ao_value result) {
    if (form >= RESULT_NUMBER_OR_NIL && !result.kind) return NULL;
    if (form == RESULT_MEMBERS)
        return result.members || (!result.kind && !result.count) ? NULL : "a list of its members";
    if (form == RESULT_NUMBER || form == RESULT_NUMBER_OR_NIL)
        return result.kind == AO_VALUE_NUMBER ? NULL : "a whole number";
    return form <= RESULT_ANY || result.kind == AO_VALUE_BOOLEAN ? NULL : "true or false";
}

bool specification_accepts_result(ao_world *world, ao_site site, operation *operation, ao_value result) {
    result_form form = operation->verb ? operation->verb->result : RESULT_ANY;
    const char *wanted = flaw_in_result(form, result);
    if (wanted) {
        world_mistake(world, site, "the result of %s must be %s", name_text(operation->name), wanted);
        return false;
    }
    if (form == RESULT_TRUE_IF_NIL && !result.kind) result = AO_BOOLEAN(true);
    if (form == RESULT_IGNORED || (form >= RESULT_NUMBER_OR_NIL && !result.kind)) return true;
    operation->result = (form == RESULT_MEMBERS ? datum_of_members : datum_of)(world, result);
    return true;
}

const datum *specification_first_state(ao_world *world, const history *history) {
    state_form form = history->specification ? history->specification->state : STATE_ANY;
    if (form == STATE_LIST) return datum_of_list(world, NULL, 0);
    return datum_of(world, form == STATE_NUMBER ? AO_NUMBER(history->config.initial.number)
                                                : history->config.initial);
}

static transition call_model(ao_world *world, const operation *operation, const datum *state) {
    ao_operation call = {name_text(operation->name), operation->key->value, {{0}}};
    for (size_t at = 0; at < AO_MAX_ARGUMENTS; at++) call.arguments[at] = operation->arguments[at]->value;
    ao_value after = state->value;
    world->run.user = operation->history->config.user;
    const datum *result = datum_of(world, operation->history->config.step(&after, &call));
    world->run.user = NULL;
    return (transition){datum_of(world, after), result};
}

/* A search comes to the same state by many ways, and a list or the model's own function is slow to step. */
transition specification_step(ao_world *world, const operation *operation, const datum *state) {
    const verb *verb = operation->verb;
    if (verb && operation->history->specification->state != STATE_LIST)
        return verb->step(world, state, operation->arguments);
    transition *known = run_entry(
        world, table_key(&transitions, hash_pair(state->hash, operation->call_hash)), sizeof *known);
    if (!known->state)
        *known = verb ? verb->step(world, state, operation->arguments) : call_model(world, operation, state);
    return *known;
}

/* A built-in operation that answers "false" has changed nothing, unless that is a queue's value. */
bool operation_only_observes(const operation *operation) {
    const verb *verb = operation->verb;
    const datum *result = operation->result;
    return verb && (verb->only_reads || (verb->result != RESULT_ANY && result && !operation->is_optional &&
                                         result->value.kind == AO_VALUE_BOOLEAN && !result->value.number));
}
