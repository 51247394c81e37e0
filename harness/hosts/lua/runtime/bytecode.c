/* Reads the output of lua_dump(). Lua's API shows neither instructions nor functions that were never reached,
 * and the format is fixed within 5.3 and within 5.4. */
#include "lua/runtime/bytecode.h"

#include <lua.h>
#include <stdlib.h>

#define IS_54 (LUA_VERSION_NUM == 504)
_Static_assert(LUA_VERSION_NUM == 503 || IS_54, "only the bytecode of Lua 5.3 and 5.4 is known");

enum {
    HEADER_SIZE = (IS_54 ? 15 : 17) + sizeof(lua_Integer) + sizeof(lua_Number) + 1,
    UPVALUE_SIZE = IS_54 ? 3 : 2,
    OP_LOADK = IS_54 ? 3 : 1,
    OP_GETUPVAL = IS_54 ? 9 : 5,
    OP_GETTABUP = IS_54 ? 11 : 6,
    OP_SETTABUP = IS_54 ? 15 : 8,
    OP_VARARGPREP = IS_54 ? 81 : -1,
    CONSTANT_BIT = IS_54 ? 0 : 256,
    ABSOLUTE_LINE = -128
};

typedef struct string {
    const char *text; /* NULL for a constant of another type */
    size_t size;
} string;

typedef struct function {
    const char *code;
    size_t code_size, constant_count;
    string *constants;
    int *lines;
    int first_line, environment; /* the number of the upvalue _ENV, or -1 */
} function;

typedef struct instruction {
    int code;
    unsigned a, b, c, wide;
} instruction;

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

static void read_constants(const char **at, function *function) {
    function->constant_count = read_number(at);
    function->constants = must_have(calloc(function->constant_count + 1, sizeof(string)));
    for (size_t each = 0; each < function->constant_count; each++) {
        size_t type = read_byte(at) & 0xf;
        if (type == LUA_TSTRING) function->constants[each] = read_string(at);
        if (type == LUA_TNUMBER) skip(at, sizeof(lua_Number));
        if (type == LUA_TBOOLEAN && !IS_54) skip(at, 1);
    }
}

static void read_lines(const char **at, function *function) {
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

static void read_names(const char **at, function *function) {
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

static instruction decode(const function *function, size_t position) {
    uint32_t bits;
    memcpy(&bits, function->code + position * sizeof bits, sizeof bits);
    if (IS_54)
        return (instruction){(int)(bits & 0x7f), bits >> 7 & 0xff, bits >> 16 & 0xff, bits >> 24, bits >> 15};
    return (instruction){(int)(bits & 0x3f), bits >> 6 & 0xff, bits >> 23, bits >> 14 & 0x1ff, bits >> 14};
}

/* Past its 255th constant, a function loads a name into a register first. */
static string name_in_register(const function *function, size_t position, unsigned wanted) {
    while (position--) {
        instruction earlier = decode(function, position);
        if (earlier.code == OP_LOADK && earlier.a == wanted) return function->constants[earlier.wide];
    }
    return (string){0};
}

/* Lua 5.4 then loads _ENV as well, and the first indexing of that register is the access. */
static string name_after_environment(const function *function, size_t position, bool *is_written) {
    enum { OP_GETTABLE = 12, OP_SETTABLE = 16 };
    unsigned table = decode(function, position).a;
    instruction name = decode(function, position + 1);
    while (name.code == OP_LOADK && ++position < function->code_size) {
        instruction use = decode(function, position);
        *is_written = use.code == OP_SETTABLE && use.a == table;
        if (*is_written || (use.code == OP_GETTABLE && use.b == table)) return function->constants[name.wide];
    }
    return (string){0};
}

static string global_at(const function *function, size_t position, bool *is_written) {
    instruction now = decode(function, position);
    *is_written = now.code == OP_SETTABUP;
    if ((int)(*is_written ? now.a : now.b) != function->environment) return (string){0};
    if (IS_54 && now.code == OP_GETUPVAL) return name_after_environment(function, position, is_written);
    if (!*is_written && now.code != OP_GETTABUP) return (string){0};
    unsigned key = *is_written ? now.b : now.c;
    if (IS_54 || key & CONSTANT_BIT) return function->constants[key - CONSTANT_BIT];
    return name_in_register(function, position, key);
}

/* The name in `_G.NAME = ...`, if _G was read here for that. The next instruction about its register tells.
 */
static string name_set_in_globals(const function *function, size_t position) {
    enum { OP_SETFIELD = IS_54 ? 18 : 10 };
    unsigned table = decode(function, position).a;
    while (++position < function->code_size) {
        instruction use = decode(function, position);
        if (use.a != table) continue;
        if (use.code == OP_SETFIELD && (IS_54 || use.b & CONSTANT_BIT))
            return function->constants[use.b - CONSTANT_BIT];
        break;
    }
    return (string){0};
}

static void visit_instructions(const function *function, const bytecode_visitor *visitor) {
    for (size_t position = 0; position < function->code_size; position++) {
        int line = function->lines[position];
        if (visitor->line && decode(function, position).code != OP_VARARGPREP)
            visitor->line(visitor->user, line);
        bool is_written = false;
        string name = visitor->global ? global_at(function, position, &is_written) : (string){0};
        if (!name.text) continue;
        visitor->global(visitor->user, name.text, name.size, line, is_written);
        if (is_written || name.size != 2 || memcmp(name.text, "_G", 2) != 0) continue;
        name = name_set_in_globals(function, position);
        if (name.text) visitor->global(visitor->user, name.text, name.size, line, true);
    }
}

static void visit_function(const char **at, const bytecode_visitor *visitor) {
    function function = {.environment = -1};
    read_string(at);
    function.first_line = (int)read_number(at);
    read_number(at);
    skip(at, 3); /* parameters, whether they vary, and the stack's size */
    function.code_size = read_number(at);
    function.code = skip(at, function.code_size * sizeof(uint32_t));
    read_constants(at, &function);
    skip(at, read_number(at) * UPVALUE_SIZE);
    for (size_t inner = read_number(at); inner; inner--) visit_function(at, visitor);
    read_lines(at, &function);
    read_names(at, &function);
    visit_instructions(&function, visitor);
    free(function.constants);
    free(function.lines);
}

void bytecode_visit(const ao_text *bytecode, const bytecode_visitor *visitor) {
    const char *at = bytecode->bytes + HEADER_SIZE;
    visit_function(&at, visitor);
}
