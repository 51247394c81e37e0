/* Fuzz bytes to records and back. Numbers are little-endian. */
#include "search/input.h"

#include <stdbool.h>
#include <string.h>

enum { FIRST_VERSION_KINDS = 14, FIRST_VERSION_PROFILES = 6 };

/* The version follows. No kind will ever have its first byte, so as a record it is passed over. */
static const uint8_t marker[DIRECTIVE_SIZE - 1] = {0xff, 'a', 'n', 'y', 'o', 'r', 'd', 'e', 'r', 0, 0};

static uint32_t read_number(const uint8_t *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static void write_number(uint8_t *bytes, uint32_t number) {
    for (int at = 0; at < 4; at++) bytes[at] = (uint8_t)(number >> 8 * at);
}

unsigned input_version(const void *bytes, size_t size) {
    bool is_marked = size >= DIRECTIVE_SIZE && !memcmp(bytes, marker, sizeof marker);
    return is_marked ? ((const uint8_t *)bytes)[sizeof marker] : 1;
}

void input_decode(input *input, const void *bytes, size_t size) {
    bool is_first_version = input_version(bytes, size) == 1;
    input->count = 0;
    for (size_t at = 0; at + DIRECTIVE_SIZE <= size && at < MAX_INPUT_SIZE; at += DIRECTIVE_SIZE) {
        const uint8_t *record = (const uint8_t *)bytes + at;
        directive read = {is_first_version ? record[0] % FIRST_VERSION_KINDS : record[0], record[1],
                          (uint16_t)(read_number(record) >> 16), read_number(record + 4),
                          read_number(record + 8)};
        if (is_first_version && read.kind == DIRECTIVE_NOISE) read.detail %= FIRST_VERSION_PROFILES;
        if (read.kind < DIRECTIVE_KINDS) input->directives[input->count++] = read;
    }
}

static bool needs_marker(const input *input) {
    for (const directive *next = input->directives; next < input->directives + input->count; next++)
        if ((int)next->kind >= FIRST_VERSION_KINDS ||
            (next->kind == DIRECTIVE_NOISE && next->detail >= FIRST_VERSION_PROFILES))
            return true;
    return false;
}

size_t input_encode(const input *input, void *bytes, size_t room) {
    uint8_t *record = bytes;
    if (room >= DIRECTIVE_SIZE && needs_marker(input)) {
        memcpy(record, marker, sizeof marker);
        record[sizeof marker] = INPUT_VERSION;
        record += DIRECTIVE_SIZE;
    }
    const uint8_t *end = (uint8_t *)bytes + (room < MAX_INPUT_SIZE ? room : MAX_INPUT_SIZE);
    for (const directive *next = input->directives;
         next < input->directives + input->count && end - record >= DIRECTIVE_SIZE;
         next++, record += DIRECTIVE_SIZE) {
        write_number(record, next->kind | (uint32_t)next->detail << 8 | (uint32_t)next->length << 16);
        write_number(record + 4, next->position);
        write_number(record + 8, next->value);
    }
    return (size_t)(record - (uint8_t *)bytes);
}

directive input_context(const input *input) {
    for (size_t at = 0; at < input->count; at++)
        if (input->directives[at].kind == DIRECTIVE_CONTEXT) return input->directives[at];
    return (directive){0};
}
