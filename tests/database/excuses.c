/* Each excuse holds only for its own pair of replies, and only if the history has its cause. */
#include "excuses.h"

#include "postgres.h"

const char *const excuse_texts[EXCUSES] = {
    [SEES_NEW_ROW] = "a statement that waited sees a row that the holder inserted",
    [WROTE_NOTHING_YET] = "a statement that waits holds no key yet",
    [FAILS_WITHOUT_WAITING] = "40001 at once, where PostgreSQL first waits for the row's other holders",
    [KEY_IS_STALE] = "40001 for a key or a child row that only the snapshot still has",
    [KEY_IS_NEW] = "40001, and not 23505, for a key that the snapshot lacks",
    [POSTGRES_GIVES_UP] = "PostgreSQL fails to serialize sooner, or without need",
    [READ_IS_STALE] = "40001 at a commit for which PostgreSQL finds an earlier place"};

static bool is_conflict(const char *reply) {
    return !strcmp(reply, "error 40001");
}

static bool has_statement(const transaction *transaction, const char *text) {
    for (size_t at = 0; at < transaction->count; at++)
        if (strstr(transaction->statements[at]->sql, text)) return true;
    return false;
}

static const transaction *transaction_of(const history *history, const step *step) {
    const transaction *all;
    for (size_t count = history_transactions(history, &all); count--; all++)
        for (size_t at = 0; at < all->count; at++)
            if (all->statements[at] == step) return all;
    return NULL;
}

/* Whether another transaction with that text in it has committed changes, from `since` up to the difference.
 */
static bool was_committed(const history *history, const difference *difference, const step *since,
                          const char *text) {
    const transaction *all;
    for (size_t count = history_transactions(history, &all); since && count--; all++)
        if (all->commit && all->commit >= since && all->commit <= difference->step && all->has_changed_rows &&
            all->statements[0]->connection != difference->connection && has_statement(all, text))
            return true;
    return false;
}

static bool writes_a_key(const step *step) {
    return starts_with(step->sql, "INSERT") || strstr(step->sql, "SET name");
}

/* PostgreSQL waits for a connection that is itself waiting in the middle of writing a key. */
static bool waits_for_half_a_write(const history *history, const difference *difference) {
    for (const step *step = history->steps; step < difference->step; step++) {
        const struct step *answering = history_answering(history, step);
        if ((!answering || answering >= difference->step) && writes_a_key(step) &&
            postgres_waits_for(difference->connection, step->connection))
            return writes_a_key(difference->asked);
    }
    return false;
}

/* Rolls back every connection that is not waiting, to see what PostgreSQL then says. */
static bool fails_in_the_end(const difference *difference) {
    for (int each = 0; each < CONNECTIONS; each++)
        if (each != difference->connection && !postgres_is_waiting(each))
            postgres_send(each, "ROLLBACK", false);
    return is_conflict(postgres_take(difference->connection));
}

static excuse excuse_conflict(const history *history, const difference *difference) {
    const step *asked = difference->asked, *snapshot = transaction_of(history, asked)->first_query;
    bool has_lost_key = was_committed(history, difference, snapshot, "DELETE") ||
                        was_committed(history, difference, snapshot, "SET name");
    if (!*difference->theirs && fails_in_the_end(difference)) return FAILS_WITHOUT_WAITING;
    if (writes_a_key(asked) && has_lost_key) return KEY_IS_STALE;
    if (starts_with(asked->sql, "DELETE FROM t") &&
        was_committed(history, difference, snapshot, "DELETE FROM kept"))
        return KEY_IS_STALE;
    if (history->isolation != AO_SERIALIZABLE || !was_committed(history, difference, snapshot, ""))
        return NO_EXCUSE;
    if (writes_a_key(asked) && !strcmp(difference->theirs, "error 23505")) return KEY_IS_NEW;
    bool commits = !strcmp(asked->sql, "COMMIT") || transaction_of(history, asked)->count == 1;
    return commits && !starts_with(asked->sql, "SELECT") ? READ_IS_STALE : NO_EXCUSE;
}

excuse excuse_for(const history *history, const difference *difference) {
    if (!*difference->theirs && waits_for_half_a_write(history, difference)) return WROTE_NOTHING_YET;
    if (history->isolation == AO_READ_COMMITTED)
        return !strcmp(difference->theirs, "ok") &&
                       was_committed(history, difference, difference->asked, "INSERT INTO t")
                   ? SEES_NEW_ROW
                   : NO_EXCUSE;
    if (is_conflict(difference->ours)) return excuse_conflict(history, difference);
    /* That what anyorder commits instead is serializable is checked in serial_order.c. */
    return history->isolation == AO_SERIALIZABLE && is_conflict(difference->theirs) ? POSTGRES_GIVES_UP
                                                                                    : NO_EXCUSE;
}
