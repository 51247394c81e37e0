/* A libFuzzer target for `.order` text. Any bytes must give a schedule that survives printing, or an error
 * that names the file. */
#include "parse_promises.h"
#include "schedule/order.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    text content = {0};
    schedule schedule = {0};
    problem problem;
    text_add_bytes(&content, bytes, size);
    bool is_likely = order_is_likely(&content);
    if (order_parse(&schedule, &content, INPUT_PATH, &problem)) {
        require(is_likely, "a schedule is recognised whatever its file is called", "");
        require_order_round_trip(&schedule);
    } else {
        require(string_starts(problem.text, INPUT_PATH), "an error names the file", problem.text);
    }
    schedule_free(&schedule);
    text_free(&content);
    return 0;
}
