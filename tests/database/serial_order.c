/* The order that anyorder claims: a transaction that changes rows is at its commit, any other at its
 * snapshot. */
#include "serial_order.h"

#include "postgres.h"

#include <stdio.h>

static const step *place_of(const transaction *transaction) {
    return !transaction->commit            ? NULL
           : transaction->has_changed_rows ? transaction->commit
                                           : transaction->first_query;
}

static difference run_alone(const history *history, const transaction *transaction) {
    for (size_t at = 0; at < transaction->count; at++) {
        const step *step = transaction->statements[at];
        difference found = {step, step->connection, step, .ours = history_reply(history, step)};
        postgres_send(0, step->sql, false);
        snprintf(found.theirs, sizeof found.theirs, "%s", postgres_take(0));
        if (strcmp(found.ours, found.theirs) != 0) return found;
    }
    return (difference){0};
}

difference serial_order_compare(const history *history) {
    const transaction *all;
    size_t count = history_transactions(history, &all);
    difference found = {0};
    history_prepare_postgres(history);
    /* In one step, the step's own transaction comes before those that it wakes. */
    for (const step *step = history->steps; step < history->steps + history->count; step++)
        for (int was_woken = 0; was_woken < 2; was_woken++)
            for (const transaction *each = all; each < all + count && !found.step; each++)
                if (place_of(each) == step &&
                    (each->statements[0]->connection != step->connection) == was_woken)
                    found = run_alone(history, each);
    return found;
}
