/* Lua files, each read and compiled once in a process, and the library files that are built in. */
#ifndef LUA_CHUNK_H
#define LUA_CHUNK_H

#include "kit/source.h"
#include "lua/runtime/state.h"

typedef struct built_in_file {
    const char *module, *text;
} built_in_file;
extern const built_in_file built_in_files[]; /* ends with {0} */

/* The content of a file that the model names. It is valid until the next call. */
const ao_text *read_named_file(lua_State *lua, const char *resolved_path);

/* Pushes the file's chunk. A file that is missing or has a syntax error is a mistake. */
source *chunk_load(lua_State *lua, const char *resolved_path);
/* Pushes the chunk of a built-in module, if there is one of that name. */
bool chunk_load_built_in(lua_State *lua, const char *module);

/* Adds the bytecode of the function on top of the stack. */
void chunk_dump(lua_State *lua, ao_text *bytecode);
bool is_lua_file(const char *path);

/* NULL for C functions and for code given to load(). */
source *source_of_chunk(const char *chunk_name);

/* Sets require(), dofile(), loadfile() and load(). */
void open_loading(lua_State *lua);

/* Pushes the module, which is loaded if it has not been. */
void chunk_require_built_in(lua_State *lua, const char *module);

/* What a searcher's message starts with. Lua 5.4 starts the line itself. */
#define SEARCHER_LINE (LUA_VERSION_NUM >= 504 ? "" : "\n\t")
/* The first file that a list of patterns gives for the name. After NULL, a searcher's message is on top of
 * the stack. */
const char *search_path(lua_State *lua, const char *name, const char *patterns);

#endif
