/* A libFuzzer target for command logs. Any bytes must give an error that names the file, or a context that
 * survives being printed as a log and as `.order` text, which is how it reaches a worker. */
#include "parse_promises.h"
#include "schedule/log.h"

#include <inttypes.h>

static void print_log(text *out, const context *context) {
    log_print_header(out, context);
    FOR_EACH(stored, context->snapshot) log_print_stored(out, stored);
    FOR_EACH(command, context->commands) {
        if (command->json) {
            log_print_command(out, command, command->type ? NULL : json_loads(command->json, 0, NULL));
            continue;
        }
        /* anyorder reads digests in logs, but writes only fields. */
        text_add(out, "{\"node\": ");
        text_add_quoted(out, name_text(command->node));
        text_format(out, ", \"digest\": \"%016" PRIx64 "\", \"time\": \"", command->digest);
        time_print(out, command->at_us);
        text_add(out, "\"}\n");
    }
}

static void require_log_round_trip(const context *original) {
    text printed = {0}, lines = {0};
    context again = {0};
    problem problem = {0};
    print_log(&printed, original);
    text_add(&lines, printed.bytes);
    require(log_parse(&again, &lines, "printed", &problem), problem.text, printed.bytes);
    require_same_context(original, &again, printed.bytes);
    context_free(&again);
    text_free(&lines);
    text_free(&printed);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    text content = {0};
    schedule schedule = {.context = {.model = name_of("model"), .rules = 1, .scenario = name_of("default")}};
    problem problem;
    text_add_bytes(&content, bytes, size);
    if (log_parse(&schedule.context, &content, INPUT_PATH, &problem)) {
        /* The tool finds the nodes for an application's own log. */
        FOR_EACH(command, schedule.context.commands)
            if (!command->node) command->node = name_of("app");
        require_order_round_trip(&schedule);
        require_log_round_trip(&schedule.context);
    } else {
        require(string_starts(problem.text, INPUT_PATH), "an error names the file", problem.text);
    }
    schedule_free(&schedule);
    text_free(&content);
    return 0;
}
