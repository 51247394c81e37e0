/* A compiled Lua function with those inside it, as lua_dump() describes them. */
#ifndef LUA_PROTOTYPE_H
#define LUA_PROTOTYPE_H

#include "kit/memory.h"

#include <lua.h>

#define IS_54 (LUA_VERSION_NUM == 504)
_Static_assert(LUA_VERSION_NUM == 503 || IS_54, "only the bytecode of Lua 5.3 and 5.4 is known");

enum {
    OP_MOVE = 0,
    OP_LOADK = IS_54 ? 3 : 1,
    OP_LOADNIL = IS_54 ? 8 : 4,
    OP_GETUPVAL = IS_54 ? 9 : 5,
    OP_GETTABUP = IS_54 ? 11 : 6,
    OP_GETTABLE = IS_54 ? 12 : 7,
    OP_GETI = IS_54 ? 13 : OP_GETTABLE,
    OP_GETFIELD = IS_54 ? 14 : OP_GETTABLE,
    OP_SETTABUP = IS_54 ? 15 : 8,
    OP_SETTABLE = IS_54 ? 16 : 10,
    OP_SETI = IS_54 ? 17 : OP_SETTABLE,
    OP_SETFIELD = IS_54 ? 18 : OP_SETTABLE,
    OP_NEWTABLE = IS_54 ? 19 : 11,
    OP_SELF = IS_54 ? 20 : 12,
    OP_TEST = IS_54 ? 66 : 34,
    OP_CALL = IS_54 ? 68 : 36,
    OP_TAILCALL = IS_54 ? 69 : 37,
    OP_FORPREP = IS_54 ? 74 : 40,
    OP_CLOSURE = IS_54 ? 79 : 44,
    OP_VARARG = IS_54 ? 80 : 45,
    OP_VARARGPREP = IS_54 ? 81 : -1,
    CONSTANT_BIT = IS_54 ? 0 : 256, /* in an operand of Lua 5.3 */
    UPVALUE_SIZE = IS_54 ? 3 : 2
};

typedef struct string {
    const char *text; /* NULL for a constant of another type */
    size_t size;
} string;

typedef struct prototype {
    const char *code;
    size_t code_size, constant_count, upvalue_count, inner_count;
    string *constants;
    /* UPVALUE_SIZE bytes each: whether it is a register of the outer function or else its upvalue, and which.
     */
    const unsigned char *upvalues;
    struct prototype *inner;
    int *lines;
    int first_line, environment; /* the number of the upvalue _ENV, or -1 */
} prototype;

typedef struct instruction {
    int code;
    unsigned a, b, c, wide;
    bool k; /* in Lua 5.4: `c` is a constant */
} instruction;

/* The bytecode must come from this process's lua_dump(), and outlast the result. */
prototype prototype_read(const ao_text *bytecode);
void prototype_free(prototype *function);
instruction prototype_decode(const prototype *function, size_t position);
/* Whether the instruction writes to its register `a`. */
bool instruction_sets_a(instruction instruction);

#endif
