/* JSON with unsigned 64-bit integers. Jansson holds none above INT64_MAX, so in a tree such a "wide" integer
 * is a string with a mark before its digits. text_add_json() writes it as a number again. */
#ifndef BASE_WIDE_JSON_H
#define BASE_WIDE_JSON_H

#include "base/json.h"

/* json_loads() that also takes wide integers, and strings with \u0000. `error->position` is one in `text`. */
json_t *json_parse(const char *text, size_t flags, json_error_t *error);
json_t *json_unsigned(uint64_t number);
bool json_is_wide(const json_t *value);
/* The 64 bits of an integer of either sort, or else 0. */
uint64_t json_bits(const json_t *value);
/* Whether it is a string that C would take for a shorter one. */
bool json_has_nul(const json_t *value);
/* Turns the wide integers of dumped JSON, from `start` on, into numbers. */
void text_unmark_wide(text *dumped, size_t start);

#endif
