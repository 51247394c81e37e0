/* Runs a history in anyorder, and then in PostgreSQL. */
#include "history.h"

#include "postgres.h"

#include <anyorder/text.h>

#include <stdio.h>
#include <stdlib.h>

const char *const isolation_names[] = {NULL, "read committed", "repeatable read", "serializable"};

void history_begin(history *history, const subject *subject, ao_isolation isolation) {
    static ao_text schema;
    ao_text_clear(&schema);
    ao_text_format(&schema, "%s%s", subject->tables, subject->rows);
    clients_open((ao_database_config){.schema = schema.bytes, .isolation = isolation});
    *history = (struct history){subject, .isolation = isolation};
}

const char *history_add(history *history, int connection, const char *sql) {
    if (history->count == MOST_STEPS) abort();
    step *step = &history->steps[history->count++];
    step->connection = connection;
    snprintf(step->sql, sizeof step->sql, "%s", sql);
    clients_send(connection, sql);
    history->waits[connection] = true;
    for (int each = 0; each < CONNECTIONS; each++) {
        snprintf(step->replies[each], REPLY_SIZE, "%s", clients_take(each));
        if (*step->replies[each]) history->waits[each] = false;
    }
    if (!*clients_report()) return step->replies[connection];
    history_print(history, &(difference){0});
    fputs(clients_report(), stderr);
    exit(1);
}

void history_add_endings(history *history) {
    for (const char *const *query = history->subject->endings; *query; query++)
        history_add(history, CONNECTIONS - 1, *query);
}

const step *history_answering(const history *history, const step *asked) {
    for (const step *step = asked; step < history->steps + history->count; step++)
        if (*step->replies[asked->connection]) return step;
    return NULL;
}

const char *history_reply(const history *history, const step *asked) {
    const step *answering = history_answering(history, asked);
    return answering ? answering->replies[asked->connection] : "";
}

/* Returns whether the transaction goes on. */
static bool add_statement(const history *history, transaction *transaction, const step *step) {
    const char *reply = history_reply(history, step);
    bool is_alone = !transaction->count && strcmp(step->sql, "BEGIN") != 0;
    bool is_query = is_alone || (transaction->count && !step_ends_transaction(step));
    bool has_succeeded = *reply && !starts_with(reply, "error");
    transaction->statements[transaction->count++] = step;
    if (is_query && !transaction->first_query) transaction->first_query = step;
    transaction->has_changed_rows |=
        has_succeeded && strcmp(reply, "ok") != 0 && !starts_with(step->sql, "SELECT");
    if (has_succeeded && (is_alone || !strcmp(step->sql, "COMMIT")))
        transaction->commit = history_answering(history, step);
    return !is_alone && !step_ends_transaction(step);
}

size_t history_transactions(const history *history, const transaction **out) {
    static transaction all[MOST_STEPS];
    transaction *open[CONNECTIONS] = {0};
    size_t count = 0;
    for (const step *step = history->steps; step < history->steps + history->count; step++) {
        transaction **own = &open[step->connection];
        if (!*own) *(*own = &all[count++]) = (transaction){0};
        if (!add_statement(history, *own, step)) *own = NULL;
    }
    *out = all;
    return count;
}

void history_prepare_postgres(const history *history) {
    static const subject *present;
    static ao_text sql;
    const subject *subject = history->subject;
    ao_text_clear(&sql);
    if (subject == present)
        ao_text_add(&sql, subject->emptying);
    else
        ao_text_format(&sql, "DROP SCHEMA public CASCADE; CREATE SCHEMA public; %s", subject->tables);
    ao_text_add(&sql, subject->rows);
    present = subject;
    postgres_prepare(sql.bytes, isolation_names[history->isolation]);
}

difference history_compare(const history *history) {
    const step *asked[CONNECTIONS] = {0};
    history_prepare_postgres(history);
    for (const step *step = history->steps; step < history->steps + history->count; step++) {
        asked[step->connection] = step;
        postgres_send(step->connection, step->sql, !strcmp(step->replies[step->connection], "error 40P01"));
        /* The step's own reply comes first, as the others follow from it. */
        for (int offset = 0; offset < CONNECTIONS; offset++) {
            int each = (step->connection + offset) % CONNECTIONS;
            difference found = {step, each, asked[each], .ours = step->replies[each]};
            snprintf(found.theirs, sizeof found.theirs, "%s", postgres_take(each));
            if (strcmp(found.ours, found.theirs) != 0) return found;
        }
    }
    return (difference){0};
}

void history_print(const history *history, const difference *difference) {
    fprintf(stderr, "At %s:\n", isolation_names[history->isolation]);
    for (const step *step = history->steps; step < history->steps + history->count; step++) {
        fprintf(stderr, "  %d: %s", step->connection, step->sql);
        for (int each = 0; each < CONNECTIONS; each++)
            if (*step->replies[each]) fprintf(stderr, "   => %d: %s", each, step->replies[each]);
        fputs("\n", stderr);
        if (step != difference->step) continue;
        fprintf(stderr, "  but PostgreSQL => %d: %s\n", difference->connection,
                *difference->theirs ? difference->theirs : "waits");
        return;
    }
}
