/* Writes a portable value as text. */
#include "kit/value.h"

#include <math.h>

/* A key for each named entry of the tables that are open. */
static ao_text entries;

void value_begin(void) {
    entries.size = 0;
}

void value_add_integer(ao_text *out, int64_t integer) {
    char digits[24], *first = digits + sizeof digits;
    uint64_t rest = integer < 0 ? 0 - (uint64_t)integer : (uint64_t)integer;
    do *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if (integer < 0) *--first = '-';
    for (; first < digits + sizeof digits; first++) ao_text_add_bytes(out, first, 1);
}

void value_add_float(ao_text *out, double number) {
    char digits[40];
    snprintf(digits, sizeof digits, "%.15g", number);
    if (strtod(digits, NULL) != number) snprintf(digits, sizeof digits, "%.17g", number);
    ao_text_add(out, isnan(number) ? "0/0" : !isinf(number) ? digits : number < 0 ? "-1e999" : "1e999");
    if (isfinite(number) && !strpbrk(digits, ".e")) ao_text_add(out, ".0");
}

void value_add_string(ao_text *out, const char *text, size_t size) {
    ao_text_add(out, "\"");
    const char *plain = text, *end = text + size;
    for (; text < end; text++) {
        unsigned char byte = (unsigned char)*text;
        if (byte >= ' ' && byte != '"' && byte != '\\' && byte != 127) continue;
        ao_text_add_bytes(out, plain, (size_t)(text - plain));
        ao_text_format(out, byte == '"' || byte == '\\' ? "\\%c" : "\\%03d", byte);
        plain = text + 1;
    }
    ao_text_add_bytes(out, plain, (size_t)(end - plain));
    ao_text_add(out, "\"");
}

static bool is_name(const value *key) {
    if (key->kind != VALUE_STRING || !value_is_letter(*key->text)) return false;
    for (size_t at = 1; at < key->size; at++)
        if (!value_is_letter(key->text[at]) && !value_is_digit(key->text[at])) return false;
    return true;
}

/* Not inlined, so that the usual key needs no stack frame of this size. */
__attribute__((noinline)) static void add_key_in_brackets(ao_text *out, const value *key) {
    ao_text_add(out, "[");
    if (key->kind == VALUE_INTEGER) value_add_integer(out, key->integer);
    if (key->kind == VALUE_FLOAT) value_add_float(out, key->number);
    if (key->kind == VALUE_STRING) value_add_string(out, key->text, key->size);
    if (key->kind == VALUE_BOOLEAN) value_add_boolean(out, key->integer);
    ao_text_add(out, "]");
}

void value_begin_entry(ao_text *out, value *key) {
    key->slot = (int)out->size;
    if (is_name(key))
        ao_text_add_bytes(out, key->text, key->size);
    else
        add_key_in_brackets(out, key);
    ao_text_add(out, "=");
}

void value_end_entry(ao_text *out, value *key) {
    value_end_item(out);
    key->length = (int)out->size - key->slot;
    ao_text_add_bytes(&entries, key, sizeof *key);
}

size_t value_open_table(ao_text *out) {
    ao_text_add(out, "{");
    return entries.size;
}

/* The entries since `first` were written in the table's own order, each where its key says. */
static void put_in_order(ao_text *out, size_t first) {
    static ao_text unordered;
    if (entries.size == first) return;
    value *keys = (value *)(entries.bytes + first);
    int count = (int)((entries.size - first) / sizeof *keys), start = keys->slot;
    entries.size = first;
    if (!value_sort(keys, count)) return;
    unordered.size = 0;
    ao_text_add_bytes(&unordered, out->bytes + start, out->size - (size_t)start);
    out->size = (size_t)start;
    for (int at = 0; at < count; at++)
        ao_text_add_bytes(out, unordered.bytes + keys[at].slot - start, (size_t)keys[at].length);
}

void value_close_table(ao_text *out, size_t table) {
    put_in_order(out, table);
    out->size -= out->bytes[out->size - 1] == ',';
    ao_text_add(out, "}");
}
