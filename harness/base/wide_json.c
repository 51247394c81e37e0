/* JSON with unsigned 64-bit integers. */
#include "base/wide_json.h"

#include "base/memory.h"

#include <anyorder/host.h>

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#define MARK "\0\1wide "
#define DUMPED_MARK "\"\\u0000\\u0001wide "
#define DIGITS "0123456789"

enum { MARK_SIZE = sizeof MARK - 1 };

static size_t token_size(const char *at) {
    if (*at != '"') return MAX(strspn(at, DIGITS "+-.eE"), 1);
    size_t size = 1;
    while (at[size] && at[size] != '"') size += at[size] == '\\' && at[size + 1] ? 2 : 1;
    return size + (at[size] != 0);
}

static bool read_wide(const char *token, size_t size, uint64_t *number) {
    if (*token == '0' || strspn(token, DIGITS) != size) return false;
    errno = 0;
    *number = strtoull(token, NULL, 10);
    return !errno && *number > INT64_MAX;
}

/* Copies the first array or object, with its wide integers marked or else signed. Returns its size. */
static size_t rewrite(text *out, const char *start, bool marks) {
    const char *at = start;
    for (int depth = 0; *at;) {
        size_t size = token_size(at);
        uint64_t number;
        if (!read_wide(at, size, &number))
            text_add_bytes(out, at, size);
        else if (marks)
            text_format(out, DUMPED_MARK "%" PRIu64 "\"", number);
        else
            text_format(out, "%" PRId64, (int64_t)number);
        bool closes = *at == '}' || *at == ']';
        depth += (*at == '{' || *at == '[') - closes;
        at += size;
        if (closes && !depth) break;
    }
    return (size_t)(at - start);
}

static json_t *parse(const char *source, size_t flags, bool marks, json_error_t *error) {
    json_t *value = json_loads(source, flags | JSON_ALLOW_NUL, error);
    if (value || json_error_code(error) != json_error_numeric_overflow) return value;
    text rewritten = {0};
    size_t size = rewrite(&rewritten, source, marks);
    if (!(flags & JSON_DISABLE_EOF_CHECK)) text_add(&rewritten, source + size);
    value = json_loads(text_string(&rewritten), flags | JSON_ALLOW_NUL, error);
    error->position = (int)size;
    text_free(&rewritten);
    return value;
}

json_t *json_parse(const char *text, size_t flags, json_error_t *error) {
    return parse(text, flags, true, error);
}

json_t *ao_json_arguments(const char *json) {
    return parse(json, 0, false, &(json_error_t){0});
}

json_t *json_unsigned(uint64_t number) {
    if (number <= INT64_MAX) return json_integer((json_int_t)number);
    return json_sprintf("%c%s%" PRIu64, 0, &MARK[1], number);
}

bool json_is_wide(const json_t *value) {
    if (json_string_length(value) <= MARK_SIZE || memcmp(json_string_value(value), MARK, MARK_SIZE) != 0)
        return false;
    return read_wide(json_string_value(value) + MARK_SIZE, json_string_length(value) - MARK_SIZE,
                     &(uint64_t){0});
}

uint64_t json_bits(const json_t *value) {
    return json_is_wide(value) ? strtoull(json_string_value(value) + MARK_SIZE, NULL, 10)
                               : (uint64_t)json_integer_value(value);
}

bool json_has_nul(const json_t *value) {
    return json_is_string(value) && strlen(json_string_value(value)) < json_string_length(value) &&
           !json_is_wide(value);
}

void text_unmark_wide(text *dumped, size_t start) {
    if (!strstr(text_string(dumped) + start, DUMPED_MARK)) return;
    char *to = dumped->bytes + start;
    for (const char *at = to; *at;) {
        size_t size = token_size(at), mark = strlen(DUMPED_MARK);
        bool is_wide =
            string_starts(at, DUMPED_MARK) && read_wide(at + mark, size - mark - 1, &(uint64_t){0});
        size_t kept = is_wide ? size - mark - 1 : size;
        memmove(to, is_wide ? at + mark : at, kept);
        to += kept;
        at += size;
    }
    text_cut(dumped, (size_t)(to - dumped->bytes));
}
