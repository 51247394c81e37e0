/* Counts the calls of functions that a model declares to do nothing. */
#include "check/no_op.h"

#include "check/checks.h"
#include "sim/ending.h"
#include "sim/tracing.h"

KEY_SPACE(no_op_names);

static no_op *find_or_add(ao_world *world, ao_site site, name_id name) {
    no_op *found = table_get(&world->for_life.table, table_key(&no_op_names, name));
    if (found) return found;
    no_op *added = arena_zeroed(&world->for_life.arena, sizeof *added);
    *added = (no_op){.name = name, .total = checks_counter(world, site, TALLY_NO_OP, name_text(name))};
    *table_place(&world->for_life.table, table_key(&no_op_names, name)) = added;
    vector_push(world->checks->no_ops, added);
    return added;
}

void ao_count_no_op(ao_site site, const char *name) {
    ao_world *world = current_world;
    name_id id = world && world_counts(world) ? require_name(world, site, name, "a no-op") : 0;
    if (!id) return;
    no_op *called = find_or_add(world, site, id);
    called->setup_calls += world->phase == PHASE_SETUP;
    called->calls++;
    if (world->phase == PHASE_RUN && world_traces(world, RECORD_LOG))
        world_record_text(world, site, (record){.kind = RECORD_LOG, .detail = LOG_OF_NO_OP}, "no-op %s",
                          name);
}

void no_ops_begin_run(ao_world *world) {
    FOR_EACH(each, world->checks->no_ops) (*each)->calls = (*each)->setup_calls;
}

void no_ops_end_run(ao_world *world) {
    if (!world->checks->is_counted) return;
    FOR_EACH(each, world->checks->no_ops) *(*each)->total += (*each)->calls;
}
