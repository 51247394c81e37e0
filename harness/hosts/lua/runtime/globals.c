/* `globals`: lists the globals that Lua files read, and that neither they, the model nor Lua itself defines.
 */
#include "lua/repeatable/keys.h"
#include "lua/runtime/bytecode.h"
#include "lua/runtime/chunk.h"
#include "lua/runtime/model.h"
#include "lua/runtime/subcommands.h"

#include <fts.h>
#include <jansson.h>

/* Two tables lie on the stack: the names that are defined, and for each name that is read, where it first is.
 */
typedef struct scan {
    ao_invocation *invocation;
    lua_State *lua;
    int defined, read;
    const source *source;
    int files, missing;
} scan;

static void note_global(void *user, const char *name, size_t size, int line, bool is_written) {
    const scan *scan = user;
    lua_State *lua = scan->lua;
    if (scan->source->is_built_in && !is_written) return;
    const char *key = lua_pushlstring(lua, name, size);
    int table = is_written ? scan->defined : scan->read;
    if (lua_getfield(lua, table, key) == LUA_TNIL) {
        lua_pushfstring(lua, "%s:%d", scan->source->path, line);
        lua_setfield(lua, table, key);
    }
    lua_pop(lua, 2);
}

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* Compiles the files, and those in the folders, without running them. */
static void compile_all(lua_State *lua, const char *const *paths) {
    FTS *walk = must_have(fts_open((char *const *)paths, FTS_LOGICAL | FTS_NOCHDIR, by_name));
    for (const FTSENT *entry; (entry = fts_read(walk));) {
        const char *path = entry->fts_path + (strncmp(entry->fts_path, "./", 2) ? 0 : 2);
        if (entry->fts_errno) mistake(lua, "cannot read %s: %s", path, strerror(entry->fts_errno));
        if (entry->fts_info != FTS_F || (entry->fts_level && !is_lua_file(path))) continue;
        chunk_load(lua, ao_intern(path));
        lua_pop(lua, 1);
    }
    fts_close(walk);
}

static void report_missing(scan *scan) {
    lua_State *lua = scan->lua;
    json_t *missing = json_array();
    json_object_set_new(scan->invocation->json, "missing", missing);
    int top = lua_gettop(lua), last = top + keys_push(lua, scan->read);
    for (int key = top + 1; key <= last; key++, lua_settop(lua, last)) {
        const char *name = lua_tostring(lua, key);
        if (lua_getfield(lua, scan->defined, name) != LUA_TNIL) continue;
        lua_getfield(lua, scan->read, name);
        fprintf(scan->invocation->stream, "%-32s %s\n", name, lua_tostring(lua, -1));
        json_array_append_new(missing, json_pack("{s:o, s:o}", "name", ao_json_text(name), "place",
                                                 ao_json_text(lua_tostring(lua, -1))));
        scan->missing++;
    }
}

static void scan_files(lua_State *lua, void *argument) {
    scan *scan = argument;
    model_push(lua);
    lua_pushglobaltable(lua);
    lua_pushnil(lua);
    lua_setmetatable(lua, -2);
    lua_newtable(lua);
    scan->lua = lua;
    scan->read = lua_gettop(lua);
    scan->defined = scan->read - 1;
    const char *model_folder[] = {*source_resolve("") ? source_resolve("") : ".", NULL};
    compile_all(lua, *scan->invocation->operands ? scan->invocation->operands : model_folder);
    for (scan->source = source_first(); scan->source; scan->source = scan->source->next) {
        bytecode_visit(&scan->source->bytecode, &(bytecode_visitor){.global = note_global, .user = scan});
        scan->files += !scan->source->is_built_in;
    }
    report_missing(scan);
}

bool globals_main(ao_invocation *invocation) {
    scan scan = {.invocation = invocation};
    state state = {0};
    state_open(&state);
    bool is_scanned = state_try(&state, IN_FILE, scan_files, &scan);
    if (is_scanned)
        fprintf(invocation->stream, "%sglobals that are read and never defined: %d, in %d files\n",
                scan.missing ? "\n" : "", scan.missing, scan.files);
    else
        ending_describe(&invocation->problem, &state.ending);
    state_close(&state);
    return is_scanned && !scan.missing;
}
