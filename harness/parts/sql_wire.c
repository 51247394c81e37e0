/* A value is its type in one byte, then eight bytes of number or size, then any bytes with a NUL after them.
 */
#include "sql_wire.h"

#include <anyorder/host.h>

#include <string.h>

enum { VALUE_HEAD = 9 };

void wire_append(wire *wire, const void *bytes, size_t size) {
    if (!size) return;
    if (wire->size + size > wire->capacity) {
        wire->capacity = 2 * (wire->size + size);
        wire->bytes = ao_allocate(wire->bytes, wire->capacity);
    }
    memcpy(wire->bytes + wire->size, bytes, size);
    wire->size += size;
}

void wire_add(wire *wire, ao_sql_value value) {
    bool has_bytes = value.type >= AO_SQL_TEXT && value.bytes;
    char head[VALUE_HEAD] = {(char)(value.type >= AO_SQL_TEXT && !has_bytes ? AO_SQL_NULL : value.type)};
    if (has_bytes && value.type == AO_SQL_TEXT && !value.size) value.size = strlen(value.bytes);
    if (has_bytes) value.integer = (int64_t)value.size;
    memcpy(head + 1, value.type == AO_SQL_REAL ? (void *)&value.real : (void *)&value.integer,
           VALUE_HEAD - 1);
    wire_append(wire, head, sizeof head);
    if (!has_bytes) return;
    wire_append(wire, value.bytes, value.size);
    wire_append(wire, "", 1);
}

void value_list_add(value_list *list, ao_sql_value value) {
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 16;
        list->items = ao_allocate(list->items, list->capacity * sizeof *list->items);
    }
    list->items[list->count++] = value;
}

bool wire_read(value_list *list, const void *bytes, size_t size) {
    const char *next = bytes, *end = next + size;
    for (list->count = 0; end - next >= VALUE_HEAD;) {
        ao_sql_value value = {.type = (unsigned char)*next};
        int64_t number;
        memcpy(&number, next + 1, sizeof number);
        next += VALUE_HEAD;
        if (value.type == AO_SQL_INT) value.integer = number, value.real = (double)number;
        if (value.type == AO_SQL_REAL) memcpy(&value.real, &number, sizeof value.real);
        if (value.type >= AO_SQL_TEXT) {
            if (value.type > AO_SQL_BLOB || number < 0 || number >= end - next) return false;
            value.bytes = next;
            value.size = (size_t)number;
            next += number + 1;
        }
        value_list_add(list, value);
    }
    return next == end;
}

ao_sql sql_request_of(const ao_sql_value *values, size_t count, ao_site *site) {
    *site = (ao_site){ao_intern(values[REQUEST_FILE].bytes), (int)values[REQUEST_LINE].integer};
    return (ao_sql){values[REQUEST_SQL].bytes, values + REQUEST_HEAD, count - REQUEST_HEAD,
                    (uint64_t)values[REQUEST_TAG].integer, (uint64_t)values[REQUEST_CONNECTION].integer};
}

void sql_reply_write(wire *reply, ao_sql_rows head, const wire *rows) {
    reply->size = 0;
    wire_add(reply, AO_INT(MARK_OF_REPLY));
    wire_add(reply, AO_INT(head.tag));
    wire_add(reply, AO_TEXT(head.error));
    wire_add(reply, AO_TEXT(head.sqlstate));
    wire_add(reply, AO_INT(head.error ? 0 : head.changes));
    wire_add(reply, AO_INT(head.error ? 0 : head.width));
    if (!head.error) wire_append(reply, rows->bytes, rows->size);
}
