/* What a compiled Lua file indexes, calls and assigns, with each value named by the way that it was got.
 *
 * Such a path starts with a global, with "?" for a value of unknown origin, or with "@MODULE" for what
 * require() returns, where "/" stands for each dot. Then come ".FIELD", ":METHOD", and "()" for a result. A
 * key that is computed, or is no name, is "?". So `Engine.Find(id):Show()` calls "Engine.Find" and
 * "Engine.Find():Show". */
#ifndef LUA_USES_H
#define LUA_USES_H

#include "kit/memory.h"

typedef enum use_kind { USE_READ, USE_CALL, USE_WRITE, USE_KINDS } use_kind;

/* The texts last until a function returns. */
typedef struct uses_visitor {
    void (*use)(void *user, use_kind kind, const char *path, int line);
    void (*copy)(void *user, const char *from, const char *to); /* a write of a value with a path */
    void (*require)(void *user, const char *module);
    void *user;
} uses_visitor;

/* It follows locals and upvalues, and takes no notice of jumps: a local is what was last assigned above. */
void uses_visit(const ao_text *bytecode, const uses_visitor *visitor);

#endif
