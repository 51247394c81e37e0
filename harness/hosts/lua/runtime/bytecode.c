/* Finds the lines of a compiled file, and the globals that it reads and writes. */
#include "lua/runtime/bytecode.h"

#include "lua/runtime/prototype.h"

/* Past its 255th constant, a function loads a name into a register first. */
static string name_in_register(const prototype *function, size_t position, unsigned wanted) {
    while (position--) {
        instruction earlier = prototype_decode(function, position);
        if (earlier.code == OP_LOADK && earlier.a == wanted) return function->constants[earlier.wide];
    }
    return (string){0};
}

/* Lua 5.4 then loads _ENV as well, and the first indexing of that register is the access. */
static string name_after_environment(const prototype *function, size_t position, bool *is_written) {
    unsigned table = prototype_decode(function, position).a;
    instruction name = prototype_decode(function, position + 1);
    while (name.code == OP_LOADK && ++position < function->code_size) {
        instruction use = prototype_decode(function, position);
        *is_written = use.code == OP_SETTABLE && use.a == table;
        if (*is_written || (use.code == OP_GETTABLE && use.b == table)) return function->constants[name.wide];
    }
    return (string){0};
}

static string global_at(const prototype *function, size_t position, bool *is_written) {
    instruction now = prototype_decode(function, position);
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
static string name_set_in_globals(const prototype *function, size_t position) {
    unsigned table = prototype_decode(function, position).a;
    while (++position < function->code_size) {
        instruction use = prototype_decode(function, position);
        if (use.a != table) continue;
        if (use.code == OP_SETFIELD && (IS_54 || use.b & CONSTANT_BIT))
            return function->constants[use.b - CONSTANT_BIT];
        break;
    }
    return (string){0};
}

static void visit_instructions(const prototype *function, const bytecode_visitor *visitor) {
    for (size_t position = 0; position < function->code_size; position++) {
        int line = function->lines[position];
        if (visitor->line && prototype_decode(function, position).code != OP_VARARGPREP)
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

static void visit_function(const prototype *function, const bytecode_visitor *visitor) {
    for (size_t each = 0; each < function->inner_count; each++)
        visit_function(&function->inner[each], visitor);
    visit_instructions(function, visitor);
}

void bytecode_visit(const ao_text *bytecode, const bytecode_visitor *visitor) {
    prototype file = prototype_read(bytecode);
    visit_function(&file, visitor);
    prototype_free(&file);
}
