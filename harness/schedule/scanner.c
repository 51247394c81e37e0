/* Reads the words of one line of `.order` text. */
#include "schedule/scanner.h"

#include "base/nearest.h"
#include "base/wide_json.h"
#include "schedule/schedule.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"

/* Chat tools and Chinese keyboards put no-break and full-width spaces between words. */
static size_t blank_size(const char *at) {
    if (*at == ' ' || *at == '\t') return 1;
    if ((unsigned char)*at < 0x80) return 0;
    return string_starts(at, "\xc2\xa0") ? 2 : string_starts(at, "\xe3\x80\x80") ? 3 : 0;
}

static const char *skip_blanks(scanner *scanner) {
    while (blank_size(scanner->at)) scanner->at += blank_size(scanner->at);
    return scanner->at;
}

static size_t word_size(const char *at) {
    size_t size = 0;
    while (!strchr("\"#,{=", at[size]) && !blank_size(at + size) && !(at[size] == '-' && at[size + 1] == '>'))
        size++;
    return size;
}

bool skip_keyword(scanner *scanner, const char *keyword) {
    size_t size = strlen(keyword);
    if (strncasecmp(skip_blanks(scanner), keyword, size) != 0 || word_size(scanner->at) != size) return false;
    scanner->at += size;
    return true;
}

bool skip_symbol(scanner *scanner, const char *symbol) {
    if (strncasecmp(skip_blanks(scanner), symbol, strlen(symbol)) != 0) return false;
    scanner->at += strlen(symbol);
    return true;
}

bool scanner_sees(scanner *scanner, char next) {
    return *skip_blanks(scanner) == next;
}

bool scanner_is_done(scanner *scanner) {
    return scanner_sees(scanner, 0) || scanner_sees(scanner, '#');
}

bool scan_expected(scanner *scanner, const char *what) {
    if (scanner_sees(scanner, 0))
        return problem_set(scanner->problem, "expected %s, but the line ends", what);
    int size = (int)MIN(strcspn(scanner->at, " \t"), 60);
    return problem_set(scanner->problem, "expected %s, but found \"%.*s\"", what, size, scanner->at);
}

bool scan_choice(scanner *scanner, const char *const *keywords, int *choice) {
    for (*choice = 0; keywords[*choice]; ++*choice)
        if (skip_keyword(scanner, keywords[*choice])) return true;
    text wrong = {0}, wanted = {0};
    text_add_bytes(&wrong, scanner->at, MIN(word_size(scanner->at), 60));
    nearest nearest = {.wrong = wrong.bytes};
    for (int at = 0; keywords[at]; at++) {
        nearest_offer(&nearest, keywords[at]);
        text_format(&wanted, "%s\"%s\"", !at ? "" : keywords[at + 1] ? ", " : " or ", keywords[at]);
    }
    if (*choice > 4 && wrong.size)
        problem_write(scanner->problem, "unknown word \"%s\"%s", wrong.bytes, nearest_hint(&nearest));
    else
        scan_expected(scanner, text_string(&wanted));
    text_free(&wrong);
    text_free(&wanted);
    return false;
}

bool scan_keyword(scanner *scanner, const char *keyword) {
    int choice;
    return scan_choice(scanner, (const char *[]){keyword, NULL}, &choice);
}

static json_t *scan_json(scanner *scanner, const char *what) {
    json_error_t error;
    size_t flags = JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES;
    json_t *value = (*scanner->at == '{' ? json_parse : json_loads)(scanner->at, flags, &error);
    if (value)
        scanner->at += error.position;
    else
        problem_write(scanner->problem, "expected %s, but the JSON is broken: %s", what, error.text);
    return value;
}

static bool scan_bare(scanner *scanner, size_t size, const char *what, text *word) {
    text_add_bytes(word, scanner->at, size);
    scanner->at += size;
    return string_is_utf8(word->bytes) ||
           problem_set(scanner->problem, "%s is not UTF-8 text; save the file as UTF-8", what);
}

bool scan_word(scanner *scanner, const char *what, text *word) {
    text_cut(word, 0);
    if (scanner_sees(scanner, '"')) {
        json_t *string = scan_json(scanner, what);
        if (!string) return false;
        text_add(word, json_string_value(string));
        json_decref(string);
        return true;
    }
    size_t size = word_size(scanner->at);
    return size ? scan_bare(scanner, size, what, word) : scan_expected(scanner, what);
}

bool scan_value(scanner *scanner, text *value) {
    if (scanner_sees(scanner, '"')) return scan_word(scanner, "a value", value);
    const char *start = scanner->at, *end = start;
    for (const char *at = start; *at && (*at != '#' || (at == end && at != start));) {
        size_t blank = blank_size(at);
        at += MAX(blank, 1);
        if (!blank) end = at;
    }
    text_cut(value, 0);
    return scan_bare(scanner, (size_t)(end - start), "a value", value);
}

bool scan_name(scanner *scanner, const char *what, name_id *name) {
    text word = {0};
    bool scanned = scan_word(scanner, what, &word);
    *name = scanned && word.size <= MAX_NAME_SIZE ? name_of(word.bytes) : 0;
    text_free(&word);
    if (!scanned || name_is_valid(*name)) return scanned;
    return problem_set(scanner->problem, "%s must be 1 to %d bytes of UTF-8, with no control character", what,
                       MAX_NAME_SIZE);
}

bool scan_number(scanner *scanner, const char *what, uint64_t least, uint64_t most, uint64_t *number) {
    if (!isdigit((unsigned char)*skip_blanks(scanner))) return scan_expected(scanner, what);
    char *end;
    errno = 0;
    *number = strtoull(scanner->at, &end, 10);
    scanner->at = end;
    if (!errno && *number >= least && *number <= most) return true;
    return problem_set(scanner->problem, "%s must be from %" PRIu64 " to %" PRIu64, what, least, most);
}

bool scan_digest(scanner *scanner, uint64_t *digest) {
    if (strspn(skip_blanks(scanner), HEX_DIGITS) != 16)
        return scan_expected(scanner, "a digest of 16 hex digits");
    *digest = strtoull(scanner->at, NULL, 16);
    scanner->at += 16;
    return true;
}

bool scan_hex(scanner *scanner, text *bytes) {
    size_t digits = strspn(skip_blanks(scanner), HEX_DIGITS);
    if (digits % 2) return scan_expected(scanner, "an even number of hex digits");
    for (; digits; digits -= 2, scanner->at += 2) {
        unsigned char byte = (unsigned char)strtoul((char[]){scanner->at[0], scanner->at[1], 0}, NULL, 16);
        text_add_bytes(bytes, &byte, 1);
    }
    return true;
}

static int64_t skip_unit(scanner *scanner) {
    static const struct {
        const char *name;
        int64_t size_us;
    } units[] = {{"ms", 1000},     {"s", 1000000},   {"us", 1},         {"\xc2\xb5s", 1},
                 {"\xce\xbcs", 1}, {"sec", 1000000}, {"min", 60000000}, {"h", 3600000000}};
    for (size_t at = 0; at < COUNT_OF(units); at++)
        if (skip_keyword(scanner, units[at].name)) return units[at].size_us;
    return 0;
}

bool scan_duration(scanner *scanner, int64_t *duration_us) {
    const char *start = skip_blanks(scanner), *point = start + strspn(start, DIGITS);
    size_t decimals = *point == '.' ? strspn(point + 1, DIGITS) : 0;
    if (point == start && !decimals) return scan_expected(scanner, "a time such as 40ms or 1.5s");
    scanner->at = point + (decimals ? decimals + 1 : 0);
    int size = (int)MIN(scanner->at - start, 40);
    if (*scanner->at == ',' || *scanner->at == '.')
        return problem_set(scanner->problem,
                           "a time has no comma and one point at most: write 1500ms or 1.5s");
    uint128 total = 0, divisor = 1;
    int64_t unit_us = skip_unit(scanner);
    if (!unit_us)
        return problem_set(scanner->problem, "the time %.*s needs a unit: us, ms, s, min or h", size, start);
    for (int at = 0; at < MIN(size, 26); at++) {
        if (start + at != point) total = total * 10 + (unsigned)(start[at] - '0');
        if (start + at > point) divisor *= 10;
    }
    total *= (uint64_t)unit_us;
    if (size > 26 || total / divisor > MAX_TIME_US)
        return problem_set(scanner->problem, "the time %.*s is past the limit of 1000000000s", size, start);
    if (total % divisor)
        return problem_set(scanner->problem, "the time %.*s is finer than a microsecond", size, start);
    *duration_us = (int64_t)(total / divisor);
    return true;
}

bool scan_percent(scanner *scanner, int64_t *millionths) {
    uint64_t whole = 0;
    if (!scan_number(scanner, "a percentage", 0, MAX_DRIFT / DRIFT_OF_ONE_PERCENT, &whole)) return false;
    *millionths = (int64_t)whole * DRIFT_OF_ONE_PERCENT;
    int64_t unit = *scanner->at == '.' ? DRIFT_OF_ONE_PERCENT / 10 : 0;
    for (scanner->at += unit != 0; unit && isdigit((unsigned char)*scanner->at); unit /= 10)
        *millionths += (*scanner->at++ - '0') * unit;
    return (skip_symbol(scanner, "%") && *millionths <= MAX_DRIFT) ||
           problem_set(scanner->problem,
                       "a drift is at most 90%%, with up to four decimals, as in 5%% or -0.01%%");
}

bool scan_time(scanner *scanner, int64_t *at_us) {
    *at_us = AT_END;
    if (skip_keyword(scanner, "end")) return true;
    *at_us = 0;
    if (!skip_symbol(scanner, "heal")) return scan_duration(scanner, at_us);
    if (skip_symbol(scanner, "+") && !scan_duration(scanner, at_us)) return false;
    *at_us += AO_AFTER_HEAL;
    return true;
}

bool scan_object(scanner *scanner, json_t **object) {
    *object = NULL;
    if (!scanner_sees(scanner, '{')) return scan_expected(scanner, "a JSON object");
    *object = scan_json(scanner, "a JSON object");
    return *object;
}

bool scan_end(scanner *scanner) {
    return scanner_is_done(scanner) || scan_expected(scanner, "the end of the line");
}
