/* Lua files, each read and compiled once in a process, and the library files that are built in. */
#ifndef LUA_SOURCE_H
#define LUA_SOURCE_H

#include "state.h"

enum { MAX_FILE_SIZE = 64 << 20 };

typedef struct source {
    const char *path;
    buffer bytecode;
    uint64_t hash;
    bool is_built_in;
    bool is_library;    /* traces and coverage pass over it */
    buffer line_counts; /* a uint64_t for each line, if they are being counted */
    struct source *next;
} source;

typedef struct built_in_file {
    const char *module, *text;
} built_in_file;
extern const built_in_file built_in_files[]; /* ends with {0} */

/* Paths in Lua code start at this file's folder. */
void source_set_model_file(const char *path);
/* The path from the working folder. It lasts as long as the process. */
const char *source_resolve(const char *path);
/* The content of a file that the model names. It is valid until the next call. */
const buffer *source_read(lua_State *lua, const char *resolved_path);

/* Pushes the file's chunk. A file that is missing or has a syntax error is a mistake. */
source *source_load(lua_State *lua, const char *resolved_path);
/* Pushes the chunk of a built-in module, if there is one of that name. */
bool source_load_built_in(lua_State *lua, const char *module);

/* Adds the bytecode of the function on top of the stack. */
void source_dump(lua_State *lua, buffer *bytecode);
bool source_is_lua_file(const char *path);

/* NULL for C functions and for code given to load(). */
source *source_of_chunk(const char *chunk_name);
/* The first that was loaded. */
source *source_first(void);

/* Sets require(), dofile(), loadfile() and load(). */
void source_open(lua_State *lua);

#endif
