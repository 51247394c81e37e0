/* Numbers that no rollback takes back: sequences, and what a session last got. */
#include "engine.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

sequence *sequences_find(const engine *engine, const char *name) {
    FOR_EACH(sequence, engine->sequences)
        if (name && !sqlite3_stricmp(sequence->name, name)) return sequence;
    return NULL;
}

const char *sequences_add(engine *engine, const char *name, int64_t first, int64_t step) {
    if (sequences_find(engine, name)) return "two sequences have one name";
    vector_add(engine->sequences, (sequence){sqlite3_mprintf("%s", name), step, .next = first});
    return NULL;
}

bool draws_repeat(engine *engine, const void *source, int64_t *value) {
    execution *running = engine ? engine->running : NULL;
    if (!running) return false;
    draw *draws = running->draws.items;
    while (running->first_unused_draw < running->draws.count && draws[running->first_unused_draw].is_used)
        running->first_unused_draw++;
    for (size_t at = running->first_unused_draw; at < running->draws.count; at++) {
        if (draws[at].is_used || draws[at].source != source) continue;
        draws[at].is_used = true;
        *value = draws[at].value;
        return true;
    }
    return false;
}

void draws_note(engine *engine, const void *source, int64_t value) {
    if (engine && engine->running) vector_add(engine->running->draws, (draw){source, value, .is_used = true});
}

/* ---- SQL's functions ---- */

static void refuse(sqlite3_context *call, const char *format, const char *name) {
    char *why = sqlite3_mprintf(format, name);
    sqlite3_result_error(call, why, -1);
    sqlite3_free(why);
}

static sequence *named_sequence(sqlite3_context *call, sqlite3_value *name) {
    const engine *engine = sqlite3_user_data(call);
    sequence *found = sequences_find(engine, (const char *)sqlite3_value_text(name));
    if (!found) refuse(call, "the schema has no sequence %Q", (const char *)sqlite3_value_text(name));
    if (!found || !engine->database->is_checking) return found;
    refuse(call, "a check only reads, so it cannot use the sequence %Q", found->name);
    return NULL;
}

static draw *last_value(const session *session, const sequence *sequence) {
    FOR_EACH(last, session->last_values)
        if (last->source == sequence) return last;
    return NULL;
}

/* False comes with an error. */
static bool move_past(sqlite3_context *call, sequence *sequence, int64_t value) {
    int64_t next;
    if (__builtin_add_overflow(value, sequence->step, &next)) {
        refuse(call, "the sequence %Q has run out of numbers", sequence->name);
        return false;
    }
    sequence->next = next;
    return true;
}

static void hand_out(engine *engine, const sequence *sequence, int64_t value) {
    draws_note(engine, sequence, value);
    if (!engine->running) return;
    draw *last = last_value(engine->session, sequence);
    if (last)
        last->value = value;
    else
        vector_add(engine->session->last_values, (draw){sequence, .value = value});
}

static void next_value(sqlite3_context *call, int count, sqlite3_value **arguments) {
    (void)count;
    engine *engine = sqlite3_user_data(call);
    sequence *sequence = named_sequence(call, arguments[0]);
    if (!sequence) return;
    int64_t value = sequence->next;
    if (!draws_repeat(engine, sequence, &value)) {
        if (!move_past(call, sequence, value)) return;
        hand_out(engine, sequence, value);
    }
    sqlite3_result_int64(call, value);
}

static void set_value(sqlite3_context *call, int count, sqlite3_value **arguments) {
    engine *engine = sqlite3_user_data(call);
    sequence *sequence = named_sequence(call, arguments[0]);
    if (!sequence || sqlite3_value_type(arguments[1]) == SQLITE_NULL) return;
    int64_t value = sqlite3_value_int64(arguments[1]);
    sqlite3_result_int64(call, value);
    if (draws_repeat(engine, sequence, &(int64_t){0})) return;
    if (count > 2 && !sqlite3_value_int(arguments[2])) {
        sequence->next = value;
        draws_note(engine, sequence, value);
    } else if (move_past(call, sequence, value)) {
        hand_out(engine, sequence, value);
    }
}

/* The session's later statements change `value`, and this one may be run again after them. */
static void give_as_before(sqlite3_context *call, const void *source, int64_t value) {
    engine *engine = sqlite3_user_data(call);
    if (!draws_repeat(engine, source, &value)) draws_note(engine, source, value);
    sqlite3_result_int64(call, value);
}

static void current_value(sqlite3_context *call, int count, sqlite3_value **arguments) {
    (void)count;
    const engine *engine = sqlite3_user_data(call);
    const sequence *sequence = named_sequence(call, arguments[0]);
    const draw *last = sequence && engine->running ? last_value(engine->session, sequence) : NULL;
    if (last)
        give_as_before(call, &sequence->step, last->value);
    else if (sequence)
        refuse(call, "currval(%Q) needs a nextval() on the same connection before it", sequence->name);
}

static void last_id(sqlite3_context *call, int count, sqlite3_value **arguments) {
    (void)count, (void)arguments;
    const engine *engine = sqlite3_user_data(call);
    const int64_t *id = engine->running ? &engine->session->last_id : NULL;
    give_as_before(call, id, id ? *id : 0);
}

static void last_count(sqlite3_context *call, int count, sqlite3_value **arguments) {
    (void)count, (void)arguments;
    const engine *engine = sqlite3_user_data(call);
    const int64_t *rows = engine->running ? &engine->session->last_count : NULL;
    give_as_before(call, rows, rows ? *rows : 0);
}

/* The default of an INTEGER PRIMARY KEY. */
static void next_id(sqlite3_context *call, int count, sqlite3_value **arguments) {
    engine *engine = sqlite3_user_data(call);
    engine->outcome.attempt_lacks_id = false;
    next_value(call, count, arguments);
}

/* Its check, which sees every id that is written. */
static void pass_id(sqlite3_context *call, int count, sqlite3_value **arguments) {
    (void)count;
    sequence *sequence = named_sequence(call, arguments[0]);
    int64_t id = sqlite3_value_int64(arguments[1]);
    bool is_whole = sqlite3_value_type(arguments[1]) == SQLITE_INTEGER;
    if (!sequence) return;
    if (is_whole && id >= sequence->next) sequence->next = id + (id < INT64_MAX);
    sqlite3_result_int(call, is_whole);
}

void sequences_add_functions(engine *engine) {
    static const sql_function functions[] = {
        {"nextval", 1, next_value}, {"currval", 1, current_value},     {"setval", 2, set_value},
        {"setval", 3, set_value},   {"last_insert_rowid", 0, last_id}, {"changes", 0, last_count},
        {"ao_next_id", 1, next_id}, {"ao_pass_id", 2, pass_id},        {0}};
    sql_functions_define(engine->database, functions, engine);
}

/* ---- Snapshots ---- */

void sequences_save(const engine *engine, ao_snapshot *out) {
    FOR_EACH(sequence, engine->sequences) {
        ao_text key = {0}, next = {0};
        ao_text_format(&key, SEQUENCE_KEY "%s", sequence->name);
        ao_text_format(&next, "%" PRId64, sequence->next);
        ao_snapshot_put(out, key.bytes, next.bytes, next.size);
        ao_text_free(&key), ao_text_free(&next);
    }
}

const char *sequences_load(engine *engine, const char *name, const char *next) {
    sequence *sequence = engine ? sequences_find(engine, name) : NULL;
    if (!sequence) return "the schema has no such sequence";
    char *end;
    errno = 0;
    sequence->next = strtoll(next, &end, 10);
    return errno || *end || end == next ? "a sequence's next value is a whole number" : NULL;
}

void sequences_rewind(engine *engine) {
    FOR_EACH(sequence, engine->sequences)
        sequence->next = sequence->next_at_start = sequence->next_after_schema;
}

void sequences_mark_start(engine *engine) {
    FOR_EACH(sequence, engine->sequences) sequence->next_at_start = sequence->next;
}
