/* Fuzz bytes to records and back. Numbers are little-endian. */
#include "search/input.h"

static uint32_t read_number(const uint8_t *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static void write_number(uint8_t *bytes, uint32_t number) {
    for (int at = 0; at < 4; at++) bytes[at] = (uint8_t)(number >> 8 * at);
}

void input_decode(input *input, const void *bytes, size_t size) {
    const uint8_t *next = bytes;
    for (input->count = 0; size >= DIRECTIVE_SIZE && input->count < MAX_DIRECTIVES;
         size -= DIRECTIVE_SIZE, next += DIRECTIVE_SIZE)
        input->directives[input->count++] =
            (directive){next[0] % DIRECTIVE_KINDS, next[1], (uint16_t)(read_number(next) >> 16),
                        read_number(next + 4), read_number(next + 8)};
}

size_t input_encode(const input *input, void *bytes, size_t room) {
    size_t size = 0;
    for (const directive *directive = input->directives;
         directive < input->directives + input->count && size + DIRECTIVE_SIZE <= room;
         directive++, size += DIRECTIVE_SIZE) {
        uint8_t *record = (uint8_t *)bytes + size;
        write_number(record,
                     directive->kind | (uint32_t)directive->detail << 8 | (uint32_t)directive->length << 16);
        write_number(record + 4, directive->position);
        write_number(record + 8, directive->value);
    }
    return size;
}

directive input_context(const input *input) {
    for (size_t at = 0; at < input->count; at++)
        if (input->directives[at].kind == DIRECTIVE_CONTEXT) return input->directives[at];
    return (directive){0};
}
