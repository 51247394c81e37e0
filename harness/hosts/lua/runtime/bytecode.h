/* What a compiled Lua file would do, read without running it. */
#ifndef LUA_BYTECODE_H
#define LUA_BYTECODE_H

#include "kit/memory.h"

/* Either function may be NULL. */
typedef struct bytecode_visitor {
    void (*line)(void *user, int line); /* for each instruction */
    void (*global)(void *user, const char *name, size_t size, int line, bool is_written);
    void *user;
} bytecode_visitor;

/* The bytecode must come from this process's lua_dump(). */
void bytecode_visit(const ao_text *bytecode, const bytecode_visitor *visitor);

#endif
