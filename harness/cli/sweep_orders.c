/* `sweep --orders TYPES`: the arrival-order matrix, a table of order against digest. */
#include "cli/sweeping.h"
#include "report/json.h"
#include "sim/model.h"

#include <inttypes.h>
#include <string.h>

/* Past these, only the counts grow. A row with a new result is listed whatever its place. */
enum { MAX_PRINTED_ROWS = 120, MAX_JSON_ROWS = 100000 };

typedef struct matrix {
    text rows;
    size_t count, printed;
    json_t *listed, *results; /* the count of orders, by result */
} matrix;

static void print_message(text *out, const swept_message *message) {
    event_print(out, &(event_id){EVENT_MESSAGE, name_of(message->from), name_of(message->node),
                                 name_of(message->type), message->occurrence, 1, 0});
}

static bool is_first_in_group(const sweep *state, size_t place) {
    for (size_t at = 0; at < place; at++)
        if (state->groups[at] == state->groups[place]) return false;
    return true;
}

/* The messages of a group, by number. One that never arrived leaves dots. */
static void print_deliveries(text *out, const sweep *state, uint8_t group) {
    int width = state->message_count < 10 ? 1 : 2;
    size_t missing = 0;
    for (size_t at = 0; at < state->message_count; at++) missing += state->groups[at] == group;
    for (size_t at = 0; at < state->delivered_count; at++) {
        if (state->groups[state->delivered[at]] != group) continue;
        text_format(out, "%*d ", width, state->delivered[at] + 1);
        missing--;
    }
    while (missing--) text_format(out, "%*s ", width, ".");
}

static void print_order(text *out, const sweep *state) {
    for (size_t at = 0; at < state->message_count; at++) {
        if (!is_first_in_group(state, at)) continue;
        text_add(out, at ? "| " : "");
        print_deliveries(out, state, state->groups[at]);
    }
}

static json_t *row_to_json(const sweep *state, const verdict *verdict, const char *digest) {
    json_t *order = json_array();
    for (size_t at = 0; at < state->delivered_count; at++)
        json_append(order, json_integer(state->delivered[at] + 1));
    bool failed = verdict->status == VERDICT_FAIL;
    return json_pack("{s:o, s:s?, s:s, s:s?}", "order", order, "digest", verdict->has_digest ? digest : NULL,
                     "verdict", verdict_status_names[verdict->status], "kind",
                     failed ? failure_kind_names[verdict->kind] : NULL);
}

static void add_row(matrix *matrix, const sweep *state, const verdict *verdict) {
    char digest[17] = "none";
    if (verdict->has_digest) snprintf(digest, sizeof digest, "%016" PRIx64, verdict->digest);
    text result = {0};
    text_format(&result, "%-16s  %s", digest,
                verdict->status == VERDICT_FAIL ? "FAIL " : verdict_status_names[verdict->status]);
    if (verdict->status == VERDICT_FAIL) print_headline(&result, verdict);
    if (*verdict->outcome) text_format(&result, " (%s)", verdict->outcome);
    json_int_t alike = json_integer_value(json_object_get(matrix->results, result.bytes));
    json_put(matrix->results, result.bytes, json_integer(alike + 1));
    if (matrix->count++ < MAX_JSON_ROWS) json_append(matrix->listed, row_to_json(state, verdict, digest));
    if (matrix->printed < MAX_PRINTED_ROWS || !alike) {
        text_add(&matrix->rows, "   ");
        print_order(&matrix->rows, state);
        text_format(&matrix->rows, "  %s\n", result.bytes);
        matrix->printed++;
    }
    text_free(&result);
}

static json_t *print_legend(text *out, const sweep *state) {
    json_t *names = json_array();
    for (size_t at = 0; at < state->message_count; at++) {
        text_format(out, "   %2zu  ", at + 1);
        size_t start = out->size;
        print_message(out, &state->messages[at]);
        json_append(names, json_text(out->bytes + start));
        text_add(out, "\n");
    }
    return names;
}

static void print_matrix(text *out, const matrix *matrix, const sweeping *sweeping) {
    const context *context = &sweeping->source.schedule.context;
    text_format(out, "\n%s", text_string(&matrix->rows));
    if (matrix->printed < matrix->count)
        text_format(out, "   ... and %zu more with these results\n", matrix->count - matrix->printed);
    text_format(out, "\n   %-13s%s", "covered", sweeping->state->is_done ? "all " : "only ");
    text_add_counted(out, matrix->count, "order");
    text_format(out, " in %s, workload %" PRIu64 ", with no other fault\n", name_text(context->scenario),
                context->workload);
    size_t groups = 0;
    for (size_t at = 0; at < sweeping->state->message_count; at++)
        groups += is_first_in_group(sweeping->state, at);
    if (groups > 1)
        text_add(out, "                orders that differ only between nodes that cannot affect each other "
                      "count as one\n");
    const char *result;
    json_t *count;
    json_object_foreach(matrix->results, result, count)
        text_format(out, "   %11" JSON_INTEGER_FORMAT "  %s\n", json_integer_value(count), result);
}

static void start_over(matrix *matrix, sweeping *sweeping) {
    text_cut(&matrix->rows, 0);
    matrix->count = matrix->printed = 0;
    json_array_clear(matrix->listed);
    json_object_clear(matrix->results);
    sweeping->state->has_regrouped = false;
    sweeping_start(sweeping);
}

void sweep_orders(sweeping *sweeping, text *covered) {
    invocation *invocation = sweeping->invocation;
    sweep *state = sweeping->state;
    context *context = &sweeping->source.schedule.context;
    if (!context->scenario) context->scenario = name_of(model_scenario(invocation->program.model, 0)->name);
    snprintf(state->request.types, sizeof state->request.types, "%s", invocation->flags.values[FLAG_ORDERS]);
    state->request.across_nodes = has_flag(invocation, FLAG_ACROSS_NODES);
    matrix matrix = {.listed = json_array(), .results = memory_checked(json_object())};
    for (size_t at = 0; at < MAX_ORDERED_MESSAGES; at++) state->groups[at] = (uint8_t)at;
    sweeping_start(sweeping);
    while (sweeping_continue(sweeping)) {
        if (state->has_regrouped)
            start_over(&matrix, sweeping);
        else if (state->is_covering)
            add_row(&matrix, state, &sweeping->result.verdict);
    }
    text_add(covered, "\n");
    json_put(invocation->json, "messages", print_legend(covered, state));
    json_put(invocation->json, "orders_not_listed",
             json_integer((json_int_t)(matrix.count - json_array_size(matrix.listed))));
    json_put(invocation->json, "orders", matrix.listed);
    print_matrix(covered, &matrix, sweeping);
    json_decref(matrix.results);
    text_free(&matrix.rows);
}
