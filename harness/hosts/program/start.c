/* Starts a program. Its first start in a run is a copy of an earlier one, unless a fault falls within it. */
#include "program/thread/thread.h"

static start_conditions conditions_now(const program *program, uint64_t seed) {
    const ao_node *node = program->machine->node;
    return (start_conditions){ao_now(), ao_wall_clock(node), ao_monotonic_clock(node), seed, ao_has_healed()};
}

static bool has_same_conditions(const program *program) {
    const start_conditions *then = &program->snapshot.conditions;
    start_conditions now = conditions_now(program, then->seed ? program_draw_seed(program) : 0);
    return now.now_us == then->now_us && now.wall_us == then->wall_us &&
           now.monotonic_us == then->monotonic_us && now.seed == then->seed &&
           now.has_healed == then->has_healed;
}

static void take_snapshot(program *program) {
    start_snapshot *snapshot = &program->snapshot;
    const machine *machine = program->machine;
    process_save(first_process(program), &snapshot->space);
    snapshot->machine_image.parts.size = 0;
    image_add(&snapshot->machine_image, machine->heap.region.start,
              snapshot->machine_size = machine->heap.region.used);
    snapshot->machine_state = machine->state;
    snapshot->is_taken = true;
}

static void restore_snapshot(program *program) {
    const start_snapshot *snapshot = &program->snapshot;
    machine *machine = program->machine;
    process_clear_space(program);
    region_cut(&machine->heap.region, snapshot->machine_size);
    image_restore(&snapshot->machine_image);
    machine->state = snapshot->machine_state;
    space_restore(program->space, &snapshot->space);
    process_enter(program->space->resident = first_process(program));
}

/* Taking one costs more than a start, so it waits until the conditions have come twice in a row. */
static void start_and_record(program *program, bool is_repeat) {
    journal *journal = &program->machine->journal;
    program->snapshot.is_taken = false;
    *journal = (struct journal){.entries = {journal->entries.bytes, 0, journal->entries.capacity},
                                .is_recording = is_repeat};
    process *first = process_make_first(program);
    threads_run();
    program->snapshot.conditions = conditions_now(program, first->seed);
    if (is_repeat && !journal->has_met_fault && !first->has_ended && !first->next &&
        !program->ending.is_due && ao_counts())
        take_snapshot(program);
    journal->is_recording = false;
}

/* A trace needs the output of the start-up, and a store may hold files that differ from run to run. */
void program_start(program *program) {
    machine *machine = program->machine;
    bool is_first = !machine->heap.region.used && ao_last_start(machine->node).count == 1 && !ao_tracing() &&
                    !ao_store_next(machine->node, NULL);
    bool is_repeat = is_first && has_same_conditions(program);
    machine->is_off = false;
    if (is_repeat && program->snapshot.is_taken && journal_repeat(machine))
        restore_snapshot(program);
    else if (is_first && !machine->journal.repeated)
        start_and_record(program, is_repeat);
    else
        process_make_first(program);
    program_run(program);
}
