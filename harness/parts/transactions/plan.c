/* Reads a request's next statement: one that controls the transaction, or a query for SQLite. */
#include "engine.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

void plan_free(plan *plan) {
    FOR_EACH(query, plan->locking) {
        sqlite3_finalize(query->compiled);
        free(query->tables.items);
    }
    sqlite3_finalize(plan->compiled);
    free(plan->locking.items), free(plan->sql);
    *plan = (struct plan){0};
}

const char *plan_refusal(word *first) {
    if (words_search(first, "rowid") || words_search(first, "_rowid_"))
        return "with an isolation level SQL cannot name a rowid; use an INTEGER PRIMARY KEY";
    return words_search(first, "total_changes (") ? "with an isolation level there is no total_changes()"
                                                  : NULL;
}

bool plan_resolves_conflicts(word *first) {
    return words_search(first, "ON CONFLICT") || words_search(first, "OR IGNORE") ||
           words_search(first, "OR REPLACE") || words_search(first, "REPLACE INTO");
}

static bool take_mode(plan *plan, word **next) {
    if (words_take(next, "READ ONLY"))
        plan->access = ACCESS_READ_ONLY;
    else if (words_take(next, "READ WRITE"))
        plan->access = ACCESS_READ_WRITE;
    else if (words_take(next, "ISOLATION LEVEL READ COMMITTED") ||
             words_take(next, "ISOLATION LEVEL READ UNCOMMITTED"))
        plan->isolation = AO_READ_COMMITTED;
    else if (words_take(next, "ISOLATION LEVEL REPEATABLE READ") ||
             words_take(next, "ISOLATION LEVEL SNAPSHOT"))
        plan->isolation = AO_SNAPSHOT_ISOLATION;
    else if (words_take(next, "ISOLATION LEVEL SERIALIZABLE"))
        plan->isolation = AO_SERIALIZABLE;
    else
        return false;
    return true;
}

static const char *read_modes(plan *plan, plan_kind kind, word *next) {
    plan->kind = kind;
    while (take_mode(plan, &next)) words_take(&next, ",");
    return next->kind == WORD_END
               ? NULL
               : "a transaction can be READ ONLY or READ WRITE, and have the ISOLATION LEVEL "
                 "READ COMMITTED, REPEATABLE READ or SERIALIZABLE";
}

static word *after_verb(word *verb) {
    return verb + 1 + word_is(verb + 1, "WORK TRANSACTION");
}

static const char *read_ending(plan *plan, plan_kind kind, word *verb) {
    plan->kind = kind;
    return after_verb(verb)->kind == WORD_END
               ? NULL
               : "COMMIT and ROLLBACK end the whole transaction: there are no savepoints and no chains";
}

/* A locking query has only some of its statement's parameters, so there each needs its number. */
static const char *count_parameters(plan *plan, words *words) {
    bool needs_numbers = words_search(words->items, "FOR");
    FOR_EACH(word, *words) {
        if (word->kind != WORD_PARAMETER) continue;
        if (*word->start != '?') return "parameters are written ? or ?N";
        size_t number = word->size > 1 ? strtoul(word->start + 1, NULL, 10) : plan->parameters + 1;
        if (number >= plan->parameters) plan->parameters = number, plan->is_numbered = word->size > 1;
        if (word->size > 1 || !needs_numbers) continue;
        word_insert(word, "?%lld", (long long)number);
        words_drop(word, word + 1);
    }
    return NULL;
}

static const char *read_query(engine *engine, plan *plan, words *words) {
    view_set_quiet(engine, false); /* a view can be written only through its triggers */
    plan->kind = PLAN_QUERY;
    plan->resolves_conflicts = engine->resolves_conflicts || plan_resolves_conflicts(words->items);
    plan->updates_on_conflict = words_search(words->items, "DO UPDATE");
    const char *why = plan_refusal(words->items);
    if (!why) why = count_parameters(plan, words);
    if (!why) why = locking_clauses_read(engine, plan, words);
    if (why) return why;
    ao_text sql = {0};
    words_print(&sql, words->items, words->items + words->count);
    plan->compiled = sql_prepare(engine->database, "%s", sql.bytes);
    ao_text_free(&sql);
    return plan->compiled ? NULL : sqlite3_errmsg(engine->connection);
}

static const char *read_plan(engine *engine, plan *plan, words *words) {
    word *next = words->items;
    if (next->kind == WORD_END) return NULL;
    if (word_is(next, "SELECT INSERT UPDATE DELETE WITH VALUES REPLACE"))
        return read_query(engine, plan, words);
    if (word_is(next, "BEGIN")) return read_modes(plan, PLAN_BEGIN, after_verb(next));
    if (words_take(&next, "START TRANSACTION")) return read_modes(plan, PLAN_BEGIN, next);
    if (words_take(&next, "SET TRANSACTION")) return read_modes(plan, PLAN_SET, next);
    if (word_is(next, "COMMIT END")) return read_ending(plan, PLAN_COMMIT, next);
    if (word_is(next, "ROLLBACK ABORT")) return read_ending(plan, PLAN_ROLLBACK, next);
    if (word_is(next, "SAVEPOINT RELEASE")) return "with an isolation level there are no savepoints";
    if (word_is(next, "CREATE ALTER DROP"))
        return "with an isolation level CREATE, ALTER and DROP belong in the schema";
    return "with an isolation level a statement is SELECT, INSERT, UPDATE, DELETE, BEGIN, SET TRANSACTION, "
           "COMMIT or ROLLBACK";
}

const plan *plan_find(engine *engine, ao_site site, const char *sql) {
    size_t size = strlen(sql);
    plan *slot = &engine->plans[XXH3_64bits(sql, size) % CACHED_STATEMENTS];
    if (slot->sql && !strcmp(slot->sql, sql)) return slot;
    plan_free(slot);
    words words = {0};
    slot->size = words_read(&words, sql);
    const char *why = read_plan(engine, slot, &words);
    if (why)
        sql_refuse(site, why, sql);
    else
        slot->sql = memcpy(ao_allocate(NULL, size + 1), sql, size + 1);
    words_free(&words);
    return why ? NULL : slot;
}
