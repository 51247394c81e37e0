/* `globals`: lists the globals and methods that Lua files use, and that neither they, the model nor Lua
 * itself defines. It gathers the uses; anyorder.gaps judges them, and anyorder.skeleton writes the skeleton.
 */
#include "lua/runtime/bytecode.h"
#include "lua/runtime/chunk.h"
#include "lua/runtime/model.h"
#include "lua/runtime/subcommands.h"
#include "lua/runtime/uses.h"

#include <errno.h>
#include <fts.h>
#include <jansson.h>
#include <unistd.h>

#define SKELETON_PREFIX "skeleton="

/* The tables that anyorder.gaps is given, in the order in which they lie on the stack. The first three are by
 * use_kind. */
enum { COPIES = USE_KINDS, GLOBALS_READ, GLOBALS_WRITTEN, TABLES };
static const char *const table_names[TABLES] = {"read",   "called",       "written",
                                                "copies", "globals_read", "globals_written"};

typedef struct scan {
    ao_invocation *invocation;
    const char *skeleton_path;  /* or NULL */
    ao_text paths, not_scanned; /* lists of pointers */
    lua_State *lua;
    int first_table;
    const source *source;
    int files;
    size_t missing;
} scan;

static void read_operands(scan *scan) {
    ao_text *problem = &scan->invocation->problem;
    for (const char *const *each = scan->invocation->operands; *each; each++) {
        if (strncmp(*each, SKELETON_PREFIX, strlen(SKELETON_PREFIX)) != 0 || !access(*each, F_OK))
            pointers_add(&scan->paths, *each);
        else if (!scan->skeleton_path && (*each)[strlen(SKELETON_PREFIX)])
            scan->skeleton_path = *each + strlen(SKELETON_PREFIX);
        else if (!problem->size)
            ao_text_add(problem, "name one file for the skeleton, as in " SKELETON_PREFIX "engine.lua");
    }
    if (!scan->paths.size) pointers_add(&scan->paths, *source_resolve("") ? source_resolve("") : ".");
    pointers_add(&scan->paths, NULL);
}

static ao_text *begin_problem(const scan *scan) {
    ao_text *problem = &scan->invocation->problem;
    if (problem->size) ao_text_add(problem, "\n");
    return problem;
}

static void compile_file(lua_State *lua, void *path) {
    chunk_load(lua, path);
}

/* An error abandons a state, so each file has its own. */
static void try_to_compile(scan *scan, const char *path, int error) {
    if (pointers_have(&scan->not_scanned, path)) return;
    state compiler = {0};
    state_open(&compiler);
    if (error)
        ao_text_format(begin_problem(scan), "cannot read %s: %s", path, strerror(error));
    else if (!state_try(&compiler, IN_FILE, compile_file, (void *)path))
        ending_describe(begin_problem(scan), &compiler.ending);
    if (error || compiler.is_abandoned) pointers_add(&scan->not_scanned, path);
    state_close(&compiler);
}

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* Compiles the files, and those in the folders, without running them. */
static void compile_all(scan *scan) {
    FTS *walk = must_have(fts_open((char *const *)scan->paths.bytes, FTS_LOGICAL | FTS_NOCHDIR, by_name));
    for (const FTSENT *entry; (entry = fts_read(walk));) {
        const char *path = entry->fts_path + (strncmp(entry->fts_path, "./", 2) ? 0 : 2);
        bool is_file = entry->fts_info == FTS_F || entry->fts_info == FTS_SLNONE;
        if (entry->fts_errno || (is_file && (!entry->fts_level || is_lua_file(path))))
            try_to_compile(scan, ao_intern(path), entry->fts_errno);
    }
    fts_close(walk);
}

/* Keeps the first place of each key. */
static void note_place(const scan *scan, int table, const char *key, int line) {
    lua_State *lua = scan->lua;
    if (lua_getfield(lua, scan->first_table + table, key) == LUA_TNIL) {
        lua_pushfstring(lua, "%s:%d", scan->source->path, line);
        lua_setfield(lua, scan->first_table + table, key);
    }
    lua_pop(lua, 1);
}

static void note_global(void *user, const char *name, size_t size, int line, bool is_written) {
    const scan *scan = user;
    if (scan->source->is_built_in && !is_written) return;
    note_place(scan, is_written ? GLOBALS_WRITTEN : GLOBALS_READ, lua_pushlstring(scan->lua, name, size),
               line);
    lua_pop(scan->lua, 1);
}

static void note_use(void *user, use_kind kind, const char *path, int line) {
    const scan *scan = user;
    if (!scan->source->is_built_in || kind == USE_WRITE) note_place(scan, (int)kind, path, line);
}

static void note_copy(void *user, const char *from, const char *to) {
    const scan *scan = user;
    if (scan->source->is_built_in) return;
    note_place(scan, COPIES, lua_pushfstring(scan->lua, "%s %s", from, to), 0);
    lua_pop(scan->lua, 1);
}

/* A built-in module joins the sources, since it defines methods, even if only a node requires it. */
static void note_require(void *user, const char *module) {
    const scan *scan = user;
    if (chunk_load_built_in(scan->lua, ao_intern(module))) lua_pop(scan->lua, 1);
}

static void push_uses(scan *scan) {
    lua_State *lua = scan->lua;
    luaL_checkstack(lua, TABLES + LUA_MINSTACK, NULL);
    lua_newtable(lua);
    scan->first_table = lua_gettop(lua) + 1;
    for (int table = 0; table < TABLES; table++) lua_newtable(lua);
    for (scan->source = source_first(); scan->source; scan->source = scan->source->next) {
        bytecode_visit(&scan->source->bytecode, &(bytecode_visitor){.global = note_global, .user = scan});
        scan->files += !scan->source->is_built_in;
    }
    for (scan->source = source_first(); scan->source; scan->source = scan->source->next)
        uses_visit(&scan->source->bytecode, &(uses_visitor){note_use, note_copy, note_require, scan});
    for (int table = TABLES; table--;) lua_setfield(lua, scan->first_table - 1, table_names[table]);
}

/* Each of these modules is one function. Its arguments are on the stack. */
static void call_module(lua_State *lua, const char *module, int arguments) {
    chunk_load_built_in(lua, module);
    state_call(lua, 0, 1);
    lua_insert(lua, -1 - arguments);
    state_call(lua, arguments, 1);
}

/* Prints one list of the gaps, which are on top of the stack, and returns its length. */
static size_t report_list(const scan *scan, const char *list, const char *heading) {
    lua_State *lua = scan->lua;
    json_t *items = json_array();
    json_object_set_new(scan->invocation->json, list, items);
    lua_getfield(lua, -1, list);
    for (lua_Integer at = 1; lua_rawgeti(lua, -1, at) != LUA_TNIL; at++, lua_pop(lua, 3)) {
        lua_getfield(lua, -1, "name");
        lua_getfield(lua, -2, "place");
        const char *name = lua_tostring(lua, -2), *place = lua_tostring(lua, -1);
        fprintf(scan->invocation->stream, "%s%-32s %s\n", at == 1 ? heading : "", name, place);
        json_array_append_new(
            items, json_pack("{s:o, s:o}", "name", ao_json_text(name), "place", ao_json_text(place)));
    }
    lua_pop(lua, 2);
    return json_array_size(items);
}

static void report(scan *scan) {
    FILE *stream = scan->invocation->stream;
    scan->missing = report_list(scan, "missing", "");
    fprintf(stream, "%sglobals that are read and never defined: %zu, in %d files\n",
            scan->missing ? "\n" : "", scan->missing, scan->files);
    report_list(scan, "missing_methods", "\nmethods and functions of tables that no file seems to define:\n");
    json_t *paths = json_array();
    json_object_set_new(scan->invocation->json, "not_scanned", paths);
    for (size_t at = 0; at < pointers_count(&scan->not_scanned); at++)
        json_array_append_new(paths, ao_json_text(((const char **)scan->not_scanned.bytes)[at]));
    if (scan->not_scanned.size)
        fprintf(stream, "\nfiles that could not be scanned, whose uses and definitions are left out: %zu\n",
                json_array_size(paths));
}

/* A file that is there may have been filled in, so it is never replaced. */
static void save_skeleton(const scan *scan, const char *text, size_t size) {
    const char *path = scan->skeleton_path;
    FILE *file = fopen(path, "wx");
    bool is_written = file && fwrite(text, 1, size, file) == size;
    if (file && !fclose(file) && is_written) {
        fprintf(scan->invocation->stream, "\nwrote the skeleton %s\n", path);
        json_object_set_new(scan->invocation->json, "skeleton", ao_json_text(path));
        return;
    }
    const char *reason =
        errno == EEXIST ? "it is there already; remove it, or name another file" : strerror(errno);
    ao_text_format(begin_problem(scan), "cannot write the skeleton %s: %s", path, reason);
    if (file) remove(path);
}

static void write_skeleton(const scan *scan) {
    lua_State *lua = scan->lua;
    lua_newtable(lua);
    for (size_t at = 0; at < pointers_count(&scan->not_scanned); at++) {
        lua_pushstring(lua, ((const char **)scan->not_scanned.bytes)[at]);
        lua_rawseti(lua, -2, (lua_Integer)at + 1);
    }
    call_module(lua, "anyorder.skeleton", 2);
    save_skeleton(scan, lua_tostring(lua, -1), lua_rawlen(lua, -1));
}

static void load_model(lua_State *lua, void *unused) {
    (void)unused;
    model_push(lua);
    lua_pushglobaltable(lua);
    lua_pushnil(lua);
    lua_setmetatable(lua, -2);
}

static void scan_sources(lua_State *lua, void *argument) {
    scan *scan = argument;
    scan->lua = lua;
    state_of(lua)->instructions_left = INT64_MAX; /* the limit is for the model's code */
    push_uses(scan);
    call_module(lua, "anyorder.gaps", 1);
    report(scan);
    if (scan->skeleton_path) write_skeleton(scan);
}

bool globals_main(ao_invocation *invocation) {
    scan scan = {.invocation = invocation};
    state state = {0};
    state_open(&state);
    read_operands(&scan);
    if (!invocation->problem.size && state_try(&state, IN_FILE, load_model, NULL)) {
        compile_all(&scan);
        state_try(&state, IN_FILE, scan_sources, &scan);
    }
    if (state.is_abandoned) ending_describe(begin_problem(&scan), &state.ending);
    state_close(&state);
    ao_text_free(&scan.paths);
    ao_text_free(&scan.not_scanned);
    return !invocation->problem.size && !scan.missing;
}
