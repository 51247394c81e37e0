/* Reads the output of lua_dump(). Lua's API shows neither instructions nor functions that were never reached,
 * and the format is fixed within 5.3 and within 5.4. */
#include "lua/runtime/prototype.h"

enum { HEADER_SIZE = (IS_54 ? 15 : 17) + sizeof(lua_Integer) + sizeof(lua_Number) + 1, ABSOLUTE_LINE = -128 };

static const char *skip(const char **at, size_t size) {
    *at += size;
    return *at - size;
}

static size_t read_byte(const char **at) {
    return (unsigned char)*skip(at, 1);
}

static size_t read_number(const char **at) {
    if (!IS_54) return (size_t) * (int *)memcpy(&(int){0}, skip(at, sizeof(int)), sizeof(int));
    size_t number = 0, byte;
    do number = number << 7 | ((byte = read_byte(at)) & 0x7f);
    while (!(byte & 0x80));
    return number;
}

static string read_string(const char **at) {
    size_t size = IS_54 ? read_number(at) : read_byte(at);
    if (!IS_54 && size == 0xff) memcpy(&size, skip(at, sizeof size), sizeof size);
    return size ? (string){skip(at, size - 1), size - 1} : (string){0};
}

static void read_constants(const char **at, prototype *function) {
    function->constant_count = read_number(at);
    function->constants = must_have(calloc(function->constant_count + 1, sizeof(string)));
    for (size_t each = 0; each < function->constant_count; each++) {
        size_t type = read_byte(at) & 0xf;
        if (type == LUA_TSTRING) function->constants[each] = read_string(at);
        if (type == LUA_TNUMBER) skip(at, sizeof(lua_Number));
        if (type == LUA_TBOOLEAN && !IS_54) skip(at, 1);
    }
}

static void read_lines(const char **at, prototype *function) {
    size_t count = read_number(at);
    function->lines = must_have(calloc(function->code_size + 1, sizeof(int)));
    if (!IS_54) {
        memcpy(function->lines, skip(at, count * sizeof(int)), count * sizeof(int));
        return;
    }
    const signed char *steps = (const signed char *)skip(at, count);
    read_number(at);
    int line = function->first_line;
    for (size_t each = 0; each < count; each++) {
        if (steps[each] == ABSOLUTE_LINE) read_number(at);
        function->lines[each] = line =
            steps[each] == ABSOLUTE_LINE ? (int)read_number(at) : line + steps[each];
    }
}

static void read_names(const char **at, prototype *function) {
    for (size_t locals = read_number(at); locals; locals--) {
        read_string(at);
        read_number(at);
        read_number(at);
    }
    for (size_t each = 0, count = read_number(at); each < count; each++) {
        string name = read_string(at);
        if (name.size == strlen("_ENV") && !memcmp(name.text, "_ENV", name.size))
            function->environment = (int)each;
    }
}

static prototype read_function(const char **at) {
    prototype function = {.environment = -1};
    read_string(at);
    function.first_line = (int)read_number(at);
    read_number(at);
    skip(at, 3); /* parameters, whether they vary, and the stack's size */
    function.code_size = read_number(at);
    function.code = skip(at, function.code_size * sizeof(uint32_t));
    read_constants(at, &function);
    function.upvalue_count = read_number(at);
    function.upvalues = (const unsigned char *)skip(at, function.upvalue_count * UPVALUE_SIZE);
    function.inner_count = read_number(at);
    function.inner = must_have(calloc(function.inner_count + 1, sizeof(prototype)));
    for (size_t each = 0; each < function.inner_count; each++) function.inner[each] = read_function(at);
    read_lines(at, &function);
    read_names(at, &function);
    return function;
}

prototype prototype_read(const ao_text *bytecode) {
    const char *at = bytecode->bytes + HEADER_SIZE;
    return read_function(&at);
}

void prototype_free(prototype *function) {
    for (size_t each = 0; each < function->inner_count; each++) prototype_free(&function->inner[each]);
    free(function->inner);
    free(function->constants);
    free(function->lines);
}

instruction prototype_decode(const prototype *function, size_t position) {
    uint32_t bits;
    memcpy(&bits, function->code + position * sizeof bits, sizeof bits);
    if (IS_54)
        return (instruction){(int)(bits & 0x7f), bits >> 7 & 0xff, bits >> 16 & 0xff,
                             bits >> 24,         bits >> 15,       bits >> 15 & 1};
    return (instruction){(int)(bits & 0x3f), bits >> 6 & 0xff, bits >> 23,
                         bits >> 14 & 0x1ff, bits >> 14,       false};
}

/* The others store, compare, jump or return, or are the second half of an instruction. */
bool instruction_sets_a(instruction instruction) {
    static const int others_54[][2] = {{10, 10}, {15, 18}, {46, 48}, {54, 66},
                                       {70, 72}, {75, 76}, {78, 78}, {81, 82}};
    static const int others_53[][2] = {{8, 10}, {30, 34}, {38, 38}, {41, 41}, {43, 43}, {46, 46}};
    for (size_t at = 0; at < (IS_54 ? COUNT_OF(others_54) : COUNT_OF(others_53)); at++) {
        const int *range = IS_54 ? others_54[at] : others_53[at];
        if (instruction.code >= range[0] && instruction.code <= range[1]) return false;
    }
    return true;
}
