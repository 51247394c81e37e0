/* Reads the words of one line of `.order` text. Keywords and units ignore letter case; names do not. */
#ifndef SCHEDULE_SCANNER_H
#define SCHEDULE_SCANNER_H

#include "base/json.h"
#include "base/names.h"

/* The scan_ functions return false with the problem set; the skip_ functions leave it alone. */
typedef struct scanner {
    const char *at;
    problem *problem;
} scanner;

bool skip_keyword(scanner *scanner, const char *keyword);
bool skip_symbol(scanner *scanner, const char *symbol);
bool scanner_sees(scanner *scanner, char next);
bool scanner_is_done(scanner *scanner); /* only blanks and a comment are left */

bool scan_expected(scanner *scanner, const char *what); /* always false */
bool scan_keyword(scanner *scanner, const char *keyword);
/* Which of the keywords, a list that ends with NULL, comes next. */
bool scan_choice(scanner *scanner, const char *const *keywords, int *choice);
bool scan_word(scanner *scanner, const char *what, text *word); /* bare, or a JSON string */
/* The same, but a bare one runs to the comment or the end of the line, so that `set bug = a, b` works. */
bool scan_value(scanner *scanner, text *value);
bool scan_name(scanner *scanner, const char *what, name_id *name);
bool scan_number(scanner *scanner, const char *what, uint64_t least, uint64_t most, uint64_t *number);
bool scan_digest(scanner *scanner, uint64_t *digest);
bool scan_hex(scanner *scanner, text *bytes);
bool scan_duration(scanner *scanner, int64_t *duration_us);
bool scan_time(scanner *scanner, int64_t *at_us);         /* a duration, heal+DURATION, or end */
bool scan_percent(scanner *scanner, int64_t *millionths); /* up to MAX_DRIFT */
bool scan_object(scanner *scanner, json_t **object);
bool scan_end(scanner *scanner);

#endif
