/* What the checks keep for one world, and how they follow its runs. */
#ifndef CHECK_CHECKS_H
#define CHECK_CHECKS_H

#include "check/fields.h"
#include "check/history.h"
#include "check/tally.h"
#include "check/waiting.h"
#include "sim/node.h"

typedef struct check {
    ao_check_config config;
    ao_site site;
} check;

typedef struct node_checks {
    VECTOR(const check *) after_step;
    bool probed; /* an agreement reads its fields */
    /* For one run. */
    uint32_t crashes;
    struct token_act *first_act, *last_act; /* waiting for a commit */
    struct token_act *remembered;           /* to be forgotten in a crash */
    struct monotone *uncommitted;
    /* While tracing: its fields after its last step, in one of two arenas. */
    const field *state;
    arena trees[2];
    bool second_tree;
} node_checks;

typedef struct checks {
    VECTOR(check) all;
    VECTOR(struct token_kind *) token_kinds;
    VECTOR(struct agreement *) agreements;
    VECTOR(name_id) sometimes;
    VECTOR(struct no_op *) no_ops;
    table probes;
    node_checks *nodes; /* by index */
    tally *tally;
    waits waits;
    histories histories;
    /* For one run. */
    VECTOR(struct token *) tokens;
    name_id outcome;
    size_t traced_fields;
    bool compares_checkpoints;
    bool is_counted; /* its tokens and outcome go into the tally */
    arena trees;
} checks;

static inline node_checks *checks_of(const ao_node *node) {
    return &node->world->checks->nodes[node->index];
}

void checks_attach(ao_world *world, tally *tally); /* before set-up */
void checks_finish_setup(ao_world *world);
void checks_begin_run(ao_world *world);
/* A counter in the world's tally. It reports a mistake if that is full. */
uint64_t *checks_counter(ao_world *world, ao_site site, tally_kind kind, const char *name)
    __attribute__((returns_nonnull));

#endif
