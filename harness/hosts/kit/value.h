/* The portable value that payloads and stores hold. It is text, as in {1,2.5,ok=true,["a b"]="x\010"}: a
 * table's list comes first and then its other keys in order, so that equal values have equal bytes. */
#ifndef KIT_VALUE_H
#define KIT_VALUE_H

#include "kit/memory.h"

enum { MAX_NESTING = 30, MAX_VALUE_SIZE = 16 << 20 };

/* In the order of keys. Within a kind, they rise. */
typedef enum value_kind { VALUE_INTEGER, VALUE_FLOAT, VALUE_STRING, VALUE_BOOLEAN, VALUE_OBJECT } value_kind;

/* A key, or a value without what it contains. */
typedef struct value {
    value_kind kind;
    int slot, length; /* for whoever sorts keys: where the key or its entry is */
    union {
        int64_t integer; /* also a boolean, and the number by which an object is ordered */
        double number;
        size_t size;
    };
    const char *text; /* a key's must be followed by a NUL */
} value;

int value_compare(const value *a, const value *b);
/* Returns whether any had to move. */
bool value_sort(value *keys, int count);
/* Saved workloads and digests depend on it. */
uint64_t value_hash(const char *bytes, size_t size);

/* ---- Writing. The caller keeps to the limits, and calls value_begin() before the outermost value. ---- */

void value_begin(void);
void value_add_integer(ao_text *out, int64_t integer);
void value_add_float(ao_text *out, double number);
void value_add_string(ao_text *out, const char *text, size_t size);

static inline void value_add_boolean(ao_text *out, bool boolean) {
    ao_text_add(out, boolean ? "true" : "false");
}

/* The list's items follow, and then the other entries in any order. The result is for value_close_table(). */
size_t value_open_table(ao_text *out);
void value_close_table(ao_text *out, size_t table);

/* After each value in the list. */
static inline void value_end_item(ao_text *out) {
    ao_text_add(out, ",");
}

/* Around the value of any other entry. The key is no object, and its text must last until the table closes.
 */
void value_begin_entry(ao_text *out, value *key);
void value_end_entry(ao_text *out, value *key);

/* ---- Reading. A string that is read is valid until the next call, and has no NUL after it. ---- */

typedef struct value_reader {
    const char *start, *at, *end;
} value_reader;

/* A zeroed one is at the start of its table. */
typedef struct value_table {
    int listed; /* the items of its list so far */
    bool has_entries, is_closed;
} value_table;

/* These three return false for bad text, which `at` then points to. An object is a table that has opened. */
bool value_read(value_reader *reader, value *read);
/* Reads the next key, whose value is to be read then, or else closes the table. */
bool value_read_key(value_reader *reader, value_table *table, value *key);
bool value_read_end(value_reader *reader);

static inline bool value_is_digit(char character) {
    return character >= '0' && character <= '9';
}

static inline bool value_is_letter(char character) {
    if (__builtin_expect((character | 0x20) >= 'a' && (character | 0x20) <= 'z', true)) return true;
    return character == '_';
}

#endif
