/* Tells of a history that has no order, by the few operations that are enough to show it.
 *
 * Leaving an operation out could make a history fail that is sound. So each is only made optional: it may or
 * may not have taken effect while it ran, with any result. Those that must stay firm are the ones shown. */
#include "check/checks.h"
#include "check/history.h"
#include "sim/ending.h"
#include "sim/tracing.h"

#include <stdlib.h>

enum { STEPS_IN_ALL = 10000000, STEPS_FOR_ONE_TRY = 300000, MOST_SHOWN = 12 };

typedef VECTOR(operation *) operations;

static void set_optional(operation *const *first, size_t count, bool is_optional) {
    for (size_t at = 0; at < count; at++) first[at]->is_optional = is_optional;
}

/* Ever shorter stretches, the oldest first, since the latest operations explain a failure best. */
static void keep_needed(ao_world *world, const key_history *key, const operation *stuck, operations *firm) {
    int64_t steps_left = STEPS_IN_ALL;
    for (size_t size = firm->count; size; size = size == 1 ? 0 : (size + 1) / 2) {
        size_t kept = 0;
        for (size_t start = 0; start < firm->count; start += size) {
            size_t count = MIN(size, firm->count - start);
            order_search search = {key->first, stuck->end.order, STEPS_FOR_ONE_TRY, NULL};
            set_optional(firm->items + start, count, true);
            bool still_fails =
                steps_left > 0 &&
                linearize(world, &search, &world->checks->histories.scratch) == NOT_LINEARIZABLE;
            steps_left -= STEPS_FOR_ONE_TRY - search.steps_left;
            set_optional(firm->items + start, count, still_fails);
            for (size_t at = 0; !still_fails && at < count; at++)
                firm->items[kept++] = firm->items[start + at];
        }
        firm->count = kept;
    }
}

static void print_line(text *out, const operation *operation) {
    text_format(out, "\n  %s ", ao_name(operation->node));
    operation_print(out, operation);
    text_add(out, ", from ");
    text_add_duration(out, operation->begin.at_us);
    text_add(out, " to ");
    text_add_duration(out, operation->end.at_us);
}

static void record_unordered(ao_world *world, const operation *operation) {
    text words = {0};
    operation_print(&words, operation);
    journal_add(world->tracer->monitor.journal, &(record){.kind = RECORD_UNORDERED,
                                                          .node = operation->node->name,
                                                          .text = words.bytes,
                                                          .cause = operation->begin.step,
                                                          .subject = (uint64_t)operation->begin.at_us,
                                                          .number = operation->end.step,
                                                          .at_us = operation->end.at_us});
    text_free(&words);
}

static void tell_needed(text *out, ao_world *world, const key_history *key, const operation *stuck) {
    operations firm = {0};
    for (operation *each = key->first; each && each->begin.order < stuck->end.order; each = each->next)
        if (each != stuck && each->end.order != NEVER) vector_push(firm, each);
    keep_needed(world, key, stuck, &firm);
    size_t hidden = firm.count - MIN(firm.count, MOST_SHOWN - 1);
    text_add(out, ", whatever its other operations did:");
    if (hidden) text_format(out, "\n  (%zu earlier ones)", hidden);
    for (const operation *each = key->first; each && each->begin.order < stuck->end.order;
         each = each->next) {
        if (each->end.order == NEVER || each->is_optional || (each != stuck && hidden && hidden--)) continue;
        print_line(out, each);
        record_unordered(world, each);
    }
    vector_free(firm);
}

/* A search does not read the message, so only a traced run pays for finding the few. */
void history_fail(ao_world *world, const key_history *key, const operation *stuck) {
    const ao_history_config *config = &stuck->history->config;
    text message = {0};
    text_add(&message, "no order explains these results for ");
    if (stuck->key->value.kind) {
        text_add(&message, "the key ");
        datum_print(&message, stuck->key);
    } else {
        text_format(&message, "\"%s\"", config->name);
    }
    if (world_traces(world, RECORD_OPERATION))
        tell_needed(&message, world, key, stuck);
    else
        print_line(&message, stuck);
    world_fail(world, FAILURE_NOT_LINEARIZABLE, config->name, stuck->end_site, "%s", message.bytes);
    text_free(&message);
}
