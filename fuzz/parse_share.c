/* A libFuzzer target for share tokens. Mutated bytes hardly ever pass a checksum, so each input is tried
 * three ways: as a token, as a body under a right checksum, and as `.order` text to make a token from. */
#include "parse_promises.h"
#include "schedule/order.h"
#include "schedule/share.h"

#include <string.h>

static void require_share_round_trip(const schedule *original) {
    text token = {0};
    schedule again = {0};
    problem problem = {0};
    share_print(&token, original);
    require(share_is_likely(token.bytes), "a token is recognised", token.bytes);
    require(share_parse(&again, token.bytes, &problem), problem.text, token.bytes);
    require_same_schedule(original, &again, token.bytes);
    schedule_free(&again);
    text_free(&token);
}

static void try_token(const char *token) {
    schedule schedule = {0};
    problem problem;
    if (share_parse(&schedule, token, &problem))
        require_share_round_trip(&schedule);
    else
        require(strstr(problem.text, "share token"), "an error names the token", problem.text);
    schedule_free(&schedule);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    text content = {0}, sealed = {0};
    text_add_bytes(&content, bytes, size);
    try_token(content.bytes);

    const char *last_dot = strrchr(content.bytes, '.');
    text_format(&sealed, "%.*s.", (int)(last_dot ? last_dot - content.bytes : 0), content.bytes);
    text_format(&sealed, "%08x", (unsigned)hash_bytes(sealed.bytes, sealed.size, 0));
    try_token(sealed.bytes);

    schedule schedule = {0};
    if (order_parse(&schedule, &content, INPUT_PATH, &(problem){0})) require_share_round_trip(&schedule);
    schedule_free(&schedule);
    text_free(&sealed);
    text_free(&content);
    return 0;
}
