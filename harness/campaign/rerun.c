/* Runs one failing schedule again and again with other faults. */
#include "campaign/rerun.h"

#include "search/examine.h"

#include <ctype.h>

typedef struct roles {
    uint64_t node, process;
} roles;

static uint64_t hash_without_digits(const char *name) {
    uint64_t hash = 0;
    for (; *name; name++)
        if (!isdigit((unsigned char)*name)) hash = hash_pair(hash, (unsigned char)*name);
    return hash;
}

static uint64_t node_key(const rerun *rerun, name_id node) {
    return hash_pair(rerun->world, name_hash(node));
}

static void learn_roles(rerun *rerun) {
    void **is_known = table_place(&rerun->roles, node_key(rerun, 0));
    if (*is_known) return;
    *is_known = arena_zeroed(&rerun->arena, sizeof(roles));
    result world = {0};
    worker_ask(rerun->worker, (request){.kind = REQUEST_DESCRIBE}, NULL, &world);
    FOR_EACH(record, world.trace.records) {
        if (record->kind != RECORD_ANSWER || record->detail != ANSWER_NODE) continue;
        roles own = {.node = hash_pair(hash_without_digits(name_text(record->node)), record->subject)};
        own.process = *record->text ? hash_without_digits(record->text) : own.node;
        *table_place(&rerun->roles, node_key(rerun, record->node)) =
            arena_copy(&rerun->arena, &own, sizeof own);
    }
    result_free(&world);
}

uint64_t rerun_node_role(const rerun *rerun, name_id node) {
    const roles *known = table_get(&rerun->roles, node_key(rerun, node));
    return known ? known->node : hash_without_digits(name_text(node));
}

uint64_t rerun_process_role(const rerun *rerun, name_id node) {
    const roles *known = table_get(&rerun->roles, node_key(rerun, node));
    return known ? known->process : hash_without_digits(name_text(node));
}

static void choose_build(rerun *rerun, bool sanitized) {
    rerun->worker = sanitized ? &rerun->sanitized : &rerun->optimized;
    if (!rerun->worker->program) *rerun->worker = worker_for(rerun->program, sanitized);
}

/* A language host looks for the line of a failure only in a full trace. */
static trace_level level_with_lines(const rerun *rerun) {
    return rerun->program->model->file ? TRACE_FULL : TRACE_OUTLINE;
}

static verdict_status run_first(rerun *rerun, const schedule *base, request request, bool sanitized) {
    request.level = level_with_lines(rerun);
    request.wants_context = true;
    choose_build(rerun, sanitized);
    worker_use(rerun->worker, &base->context);
    worker_ask(rerun->worker, request, &base->faults, &rerun->last);
    return rerun->last.verdict.status;
}

verdict_status rerun_begin(rerun *rerun, const schedule *base, request request, bool sanitized) {
    /* Only a sanitizer tells where a process died, or finds some failures at all. */
    if (sanitized || run_first(rerun, base, request, false) != VERDICT_FAIL || !rerun->worker->child.pid)
        run_first(rerun, base, request, true);
    context_copy(&rerun->context, &rerun->last.schedule.context);
    worker_use(rerun->worker, &rerun->context);
    rerun->runs = 1;
    rerun->world = name_hash(rerun->context.scenario);
    FOR_EACH(setting, rerun->context.settings)
        rerun->world = hash_pair(rerun->world, hash_text(setting->value, name_hash(setting->key)));
    if (rerun->last.verdict.status == VERDICT_FAIL) learn_roles(rerun);
    return rerun->last.verdict.status;
}

verdict_status rerun_with(rerun *rerun, const faults *faults) {
    rerun->runs++;
    worker_ask(rerun->worker, (request){.level = TRACE_OUTLINE}, faults, &rerun->last);
    if (rerun->last.verdict.status == VERDICT_FAIL && level_with_lines(rerun) != TRACE_OUTLINE)
        worker_ask(rerun->worker, (request){.level = level_with_lines(rerun)}, faults, &rerun->last);
    return rerun->last.verdict.status;
}

void rerun_free(rerun *rerun) {
    worker_free(&rerun->optimized);
    worker_free(&rerun->sanitized);
    context_free(&rerun->context);
    result_free(&rerun->last);
    table_free(&rerun->roles);
    arena_free(&rerun->arena);
}
