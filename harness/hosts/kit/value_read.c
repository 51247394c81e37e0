/* Reads a portable value. People edit stored values in logs and schedules, so nothing is taken on trust. */
#include "kit/value.h"

#include <errno.h>
#include <math.h>

/* Keeps a rare case out of its caller, which then needs no stack frame. */
#define RARE __attribute__((noinline))

enum { MAX_SAFE_DIGITS = 18, MAX_WORD_SIZE = 63 };

/* The next character that is not blank, or 0 at the end. */
static inline char peek(value_reader *reader) {
    for (; reader->at < reader->end; reader->at++)
        if (__builtin_expect(*reader->at != ' ', true)) return *reader->at;
    return 0;
}

static inline bool take(value_reader *reader, char wanted) {
    if (peek(reader) != wanted) return false;
    reader->at++;
    return true;
}

/* Letters, digits and the signs _+-./, as a bit for each character. */
static bool is_in_word(char character) {
    static const uint64_t bits[4] = {UINT64_C(0x03ffe80000000000), UINT64_C(0x07fffffe87fffffe)};
    return bits[(unsigned char)character / 64] >> (character & 63) & 1;
}

static size_t take_word(value_reader *reader) {
    const char *start = reader->at, *at = start;
    while (at < reader->end && is_in_word(*at)) at++;
    reader->at = at;
    return (size_t)(at - start);
}

/* A decimal that is too large is left to be a float, but a hexadecimal one wraps round. */
static bool read_integer(const char *word, int64_t *integer) {
    const char *digits = word + (*word == '-' || *word == '+');
    if (*digits != '0' || (digits[1] | 0x20) != 'x') {
        char *end;
        errno = 0;
        *integer = strtoll(word, &end, 10);
        return end > word && !*end && !errno;
    }
    size_t count = strspn(digits += 2, "0123456789abcdefABCDEF");
    uint64_t low_bits = strtoull(digits + (count > 16 ? count - 16 : 0), NULL, 16);
    *integer = (int64_t)(*word == '-' ? 0 - low_bits : low_bits);
    return count && !digits[count];
}

RARE static bool read_other_word(const char *start, size_t size, value *read) {
    char word[MAX_WORD_SIZE + 1] = {0}, *end;
    if (size <= MAX_WORD_SIZE) memcpy(word, start, size);
    *read = (value){.kind = VALUE_BOOLEAN, .integer = !strcmp(word, "true")};
    if (read->integer || !strcmp(word, "false")) return true;
    read->kind = VALUE_INTEGER;
    if (read_integer(word, &read->integer)) return true;
    *read = (value){.kind = VALUE_FLOAT, .number = NAN};
    if (!strcmp(word, "0/0")) return true;
    read->number = strtod(word, &end);
    return end > word && !*end && !strpbrk(word, "nN"); /* "inf" and "nan" are not its spellings */
}

static bool read_word(value_reader *reader, value *read) {
    const char *word = reader->at;
    size_t size = take_word(reader), digits = 0;
    int64_t integer = 0;
    for (; digits < size && digits < MAX_SAFE_DIGITS && value_is_digit(word[digits]); digits++)
        integer = integer * 10 + (word[digits] - '0');
    read->kind = VALUE_INTEGER;
    read->integer = integer;
    return (size && digits == size) || read_other_word(word, size, read);
}

static bool read_escape(value_reader *reader, ao_text *text) {
    int byte = 0, digits = 0;
    for (; digits < 3 && reader->at < reader->end && value_is_digit(*reader->at); digits++)
        byte = byte * 10 + (*reader->at++ - '0');
    if (!digits && (reader->at == reader->end || (*reader->at != '"' && *reader->at != '\\'))) return false;
    ao_text_add_bytes(text, digits ? &(char){(char)byte} : reader->at++, 1);
    return byte < 256;
}

RARE static bool read_string(value_reader *reader, value *read) {
    static ao_text text;
    ao_text_clear(&text);
    for (;;) {
        const char *plain = reader->at;
        while (reader->at < reader->end && *reader->at != '"' && *reader->at != '\\') reader->at++;
        ao_text_add_bytes(&text, plain, (size_t)(reader->at - plain));
        if (reader->at == reader->end) return false;
        if (*reader->at++ == '"') break;
        if (!read_escape(reader, &text)) return false;
    }
    *read = (value){.kind = VALUE_STRING, .text = text.bytes, .size = text.size};
    return true;
}

bool value_read(value_reader *reader, value *read) {
    char first = peek(reader);
    if (first != '{' && first != '"') return read_word(reader, read);
    reader->at++;
    read->kind = VALUE_OBJECT;
    return first == '{' || read_string(reader, read);
}

RARE static bool read_key_in_brackets(value_reader *reader, value *key) {
    return value_read(reader, key) && key->kind != VALUE_OBJECT &&
           (key->kind != VALUE_FLOAT || !isnan(key->number)) && take(reader, ']') && take(reader, '=');
}

bool value_read_key(value_reader *reader, value_table *table, value *key) {
    if (table->has_entries && !take(reader, ',') && peek(reader) != '}') return false;
    table->has_entries = true;
    char first = peek(reader);
    if (first == '}' || first == '[') {
        reader->at++;
        table->is_closed = first == '}';
        return table->is_closed || read_key_in_brackets(reader, key);
    }
    key->kind = VALUE_STRING;
    key->text = reader->at;
    key->size = take_word(reader);
    if (key->size && take(reader, '=')) return true;
    reader->at = key->text;
    key->kind = VALUE_INTEGER;
    key->integer = ++table->listed;
    return true;
}

bool value_read_end(value_reader *reader) {
    return !peek(reader) && reader->at == reader->end;
}
