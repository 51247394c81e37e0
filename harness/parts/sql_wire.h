/* Requests and replies as message payloads: both are lists of values. */
#ifndef PARTS_SQL_WIRE_H
#define PARTS_SQL_WIRE_H

#include <anyorder/database.h>

/* A zeroed wire is empty. */
typedef struct wire {
    char *bytes;
    size_t size, capacity;
} wire;

/* What the values of a payload start with. The request's parameters follow; or the reply's names and rows. */
enum {
    REQUEST_MARK,
    REQUEST_TAG,
    REQUEST_CONNECTION,
    REQUEST_START,
    REQUEST_FILE,
    REQUEST_LINE,
    REQUEST_SQL,
    REQUEST_HEAD
};
enum { REPLY_MARK, REPLY_TAG, REPLY_ERROR, REPLY_SQLSTATE, REPLY_CHANGES, REPLY_WIDTH, REPLY_HEAD };
#define MARK_OF_REQUEST INT64_C(0x3f4c5153)
#define MARK_OF_REPLY INT64_C(0x214c5153)

/* A zeroed list is empty. Its values point into the bytes that they were read from. */
typedef struct value_list {
    ao_sql_value *items;
    size_t count, capacity;
} value_list;

void wire_add(wire *wire, ao_sql_value value);
void wire_append(wire *wire, const void *bytes, size_t size);
/* False if the bytes are not a list of values. */
bool wire_read(value_list *list, const void *bytes, size_t size);
void value_list_add(value_list *list, ao_sql_value value);

/* Both point into the values. */
ao_sql sql_request_of(const ao_sql_value *values, size_t count, ao_site *site);
/* `rows` has the names and the values, which count only if there is no error. */
void sql_reply_write(wire *reply, ao_sql_rows head, const wire *rows);

#endif
