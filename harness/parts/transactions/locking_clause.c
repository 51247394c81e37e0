/* FOR UPDATE and its kin, which SQLite lacks. The SELECT that has one is compiled a second time, by itself
 * and with its tables' rowids as further columns. SKIP LOCKED becomes a condition in both. */
#include "engine.h"

#include <stdlib.h>

#define AFTER_WHERE "ORDER LIMIT FOR"
#define AFTER_FROM "WHERE " AFTER_WHERE

typedef struct clause {
    word *select, *from, *start, *end;
    word *names; /* after OF, or NULL */
    bool skips;
    char *rowids, *conditions;
} clause;

static lock_mode take_mode(word **next) {
    if (words_take(next, "FOR UPDATE")) return LOCK_UPDATE;
    if (words_take(next, "FOR NO KEY UPDATE")) return LOCK_NO_KEY_UPDATE;
    if (words_take(next, "FOR SHARE")) return LOCK_SHARE;
    return words_take(next, "FOR KEY SHARE") ? LOCK_KEY_SHARE : 0;
}

static void read_options(clause *clause, locking_query *query, word *next) {
    if (words_take(&next, "OF")) {
        clause->names = next;
        do next = word_after(next);
        while (words_take(&next, ","));
    }
    clause->skips = words_take(&next, "SKIP LOCKED");
    query->never_waits = !clause->skips && words_take(&next, "NOWAIT");
    clause->end = next;
}

/* The first word inside the brackets that hold `inner`, or else of the statement. */
static word *start_of_group(word *first, word *inner) {
    for (int depth = 0; inner > first; inner--) {
        depth += word_is(inner - 1, ")") - word_is(inner - 1, "(");
        if (depth < 0) break;
    }
    return inner;
}

static bool has_aggregate(word *next, const word *end) {
    for (; next < end;
         next = word_is(next, "(") && word_is(next + 1, "SELECT WITH") ? word_after(next) : next + 1) {
        if (word_is(next, "OVER")) return true;
        if (!word_is(next, "count sum total avg min max group_concat json_group_array json_group_object") ||
            !word_is(next + 1, "("))
            continue;
        if (!word_is(next, "min max") || !word_is(words_find(next + 2, ","), ",")) return true;
    }
    return false;
}

static const char *find_select(clause *clause, word *first) {
    clause->select = clause->from = words_find(start_of_group(first, clause->start), "SELECT");
    if (clause->select >= clause->start) return "FOR UPDATE belongs at the end of a SELECT";
    do clause->from = words_find(clause->from + 1, "FROM");
    while (word_is(clause->from, "FROM") && word_is(clause->from - 1, "DISTINCT"));
    if (clause->from >= clause->start) return "FOR UPDATE needs a table to lock rows of";
    if (word_is(clause->select + 1, "DISTINCT") || has_aggregate(clause->select, clause->from) ||
        words_find(clause->select, "GROUP HAVING UNION INTERSECT EXCEPT") < clause->start)
        return "as in PostgreSQL, FOR UPDATE does not go with aggregates, DISTINCT, GROUP BY or UNION";
    return word_is(words_find(clause->end, "FOR"), "FOR")
               ? "a SELECT can have only one FOR UPDATE or FOR SHARE"
               : NULL;
}

static bool is_named(const clause *clause, const char *alias) {
    bool is_found = !clause->names;
    for (word *name = clause->names; !is_found && name < clause->end; name += 2) {
        char *text = word_name(name);
        is_found = !sqlite3_stricmp(text, alias);
        sqlite3_free(text);
        if (name + 1 == clause->end || !word_is(name + 1, ",")) break;
    }
    return is_found;
}

static const word *alias_of(word *source) {
    word *next = word_after(source);
    if (words_take(&next, "AS")) return next;
    bool is_name = next->kind == WORD_PLAIN || next->kind == WORD_QUOTED;
    return is_name &&
                   !word_is(next, "ON USING JOIN LEFT RIGHT FULL INNER CROSS NATURAL INDEXED NOT " AFTER_FROM)
               ? next
               : source;
}

static const char *add_source(const engine *engine, clause *clause, locking_query *query, word *source) {
    words_take(&source, "main .");
    char *name = word_name(source), *alias = word_name(alias_of(source));
    const relation *table = catalog_find(engine, name);
    bool is_locked = is_named(clause, alias);
    if (is_locked && table) {
        vector_add(query->tables, table);
        clause->rowids = sqlite3_mprintf("%z, \"%w\"._rowid_", clause->rowids, alias);
        clause->conditions = sqlite3_mprintf("%z ao_is_free(%d, \"%w\"._rowid_, %d) AND", clause->conditions,
                                             (int)(table - engine->tables.items), alias, (int)query->mode);
    }
    sqlite3_free(name), sqlite3_free(alias);
    return is_locked && !table
               ? "FOR UPDATE locks rows of the schema's tables, and not of a view or a subquery"
               : NULL;
}

static const char *read_sources(const engine *engine, clause *clause, locking_query *query) {
    const char *why = NULL;
    for (word *next = clause->from; !why && word_is(next, "FROM , JOIN");
         next = words_find(next + 1, ", JOIN " AFTER_FROM))
        why = add_source(engine, clause, query, next + 1);
    size_t named = clause->names ? 1 : query->tables.count;
    for (const word *name = clause->names; name && name < clause->end; name++) named += word_is(name, ",");
    return why || named == query->tables.count ? why
                                               : "FOR UPDATE OF names a table that its FROM does not have";
}

static void skip_locked_rows(const clause *clause) {
    word *where = words_find(clause->from, AFTER_FROM);
    if (word_is(where, "WHERE")) {
        /* It goes with the keyword, so as to stay outside what is inserted for a parameter. */
        words_drop(where, where + 1);
        word_insert(where, "WHERE %s (", clause->conditions);
        word_insert(words_find(where, AFTER_WHERE), ")");
    } else {
        word_insert(where, "WHERE %s 1", clause->conditions);
    }
}

static const char *compile(const engine *engine, const clause *clause, locking_query *query, word *first) {
    ao_text sql = {0};
    if (word_is(first, "WITH"))
        words_print(&sql, first, words_find(first, "SELECT INSERT UPDATE DELETE REPLACE"));
    ao_text_add(&sql, " ");
    words_print(&sql, clause->select, clause->from);
    ao_text_format(&sql, " %s ", clause->rowids);
    words_print(&sql, clause->from, words_find(clause->end, "ON RETURNING"));
    query->compiled = sql_prepare(engine->database, "%s", sql.bytes);
    ao_text_free(&sql);
    if (query->compiled) return NULL;
    static char why[300];
    return sqlite3_snprintf(sizeof why, why, "%s (a SELECT with FOR UPDATE must be able to run by itself)",
                            sqlite3_errmsg(engine->connection));
}

/* All clauses are taken out before any query is compiled, as one SELECT can hold another. */
const char *locking_clauses_read(engine *engine, plan *plan, words *words) {
    VECTOR(clause) clauses = {0};
    const char *why = NULL;
    for (word *start = words->items; !why && (start = words_search(start, "FOR")); start++) {
        word *next = start;
        locking_query query = {.mode = take_mode(&next)};
        clause clause = {.start = start};
        if (!query.mode) continue;
        read_options(&clause, &query, next);
        why = find_select(&clause, words->items);
        if (!why) why = read_sources(engine, &clause, &query);
        if (!why && clause.skips) skip_locked_rows(&clause);
        words_drop(start, clause.end);
        vector_add(clauses, clause);
        vector_add(plan->locking, query);
    }
    for (size_t at = 0; at < clauses.count; at++) {
        if (!why) why = compile(engine, &clauses.items[at], &plan->locking.items[at], words->items);
        sqlite3_free(clauses.items[at].rowids), sqlite3_free(clauses.items[at].conditions);
    }
    free(clauses.items);
    return why;
}
