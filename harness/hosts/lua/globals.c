/* `globals`: lists the globals that Lua files read, and that neither they, the model nor Lua itself defines.
 */
#include "bytecode.h"
#include "keys.h"
#include "model.h"
#include "source.h"
#include "subcommands.h"

#include <fts.h>

/* Two tables lie on the stack: the names that are defined, and for each name that is read, where it first is.
 */
typedef struct survey {
    invocation *invocation;
    lua_State *lua;
    int defined, read;
    const source *source;
    int files, missing;
} survey;

static void note_global(void *user, const char *name, size_t size, int line, bool is_written) {
    const survey *survey = user;
    lua_State *lua = survey->lua;
    if (survey->source->is_built_in && !is_written) return;
    const char *key = lua_pushlstring(lua, name, size);
    int table = is_written ? survey->defined : survey->read;
    if (lua_getfield(lua, table, key) == LUA_TNIL) {
        lua_pushfstring(lua, "%s:%d", survey->source->path, line);
        lua_setfield(lua, table, key);
    }
    lua_pop(lua, 2);
}

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* Compiles the files, and those in the folders, without running them. */
static void compile_all(lua_State *lua, char *const *paths) {
    FTS *walk = must_have(fts_open(paths, FTS_LOGICAL | FTS_NOCHDIR, by_name));
    for (const FTSENT *entry; (entry = fts_read(walk));) {
        const char *path = entry->fts_path + (strncmp(entry->fts_path, "./", 2) ? 0 : 2);
        if (entry->fts_errno) mistake(lua, "cannot read %s: %s", path, strerror(entry->fts_errno));
        if (entry->fts_info != FTS_F || (entry->fts_level && !source_is_lua_file(path))) continue;
        source_load(lua, ao_intern(path));
        lua_pop(lua, 1);
    }
    fts_close(walk);
}

static void report_missing(survey *survey) {
    lua_State *lua = survey->lua;
    json_t *missing = json_array();
    json_object_set_new(survey->invocation->answer, "missing", missing);
    int top = lua_gettop(lua), last = top + keys_push(lua, survey->read);
    for (int key = top + 1; key <= last; key++, lua_settop(lua, last)) {
        const char *name = lua_tostring(lua, key);
        if (lua_getfield(lua, survey->defined, name) != LUA_TNIL) continue;
        lua_getfield(lua, survey->read, name);
        fprintf(survey->invocation->stream, "%-32s %s\n", name, lua_tostring(lua, -1));
        json_array_append_new(missing, json_pack("{s:o, s:o}", "name", json_of_text(name), "place",
                                                 json_of_text(lua_tostring(lua, -1))));
        survey->missing++;
    }
}

static void take_survey(lua_State *lua, void *argument) {
    survey *survey = argument;
    model_push(lua);
    lua_pushglobaltable(lua);
    lua_pushnil(lua);
    lua_setmetatable(lua, -2);
    lua_newtable(lua);
    survey->lua = lua;
    survey->read = lua_gettop(lua);
    survey->defined = survey->read - 1;
    char *model_folder[] = {(char *)(*source_resolve("") ? source_resolve("") : "."), NULL};
    compile_all(lua, *survey->invocation->operands ? survey->invocation->operands : model_folder);
    for (survey->source = source_first(); survey->source; survey->source = survey->source->next) {
        bytecode_visit(&survey->source->bytecode, &(bytecode_visitor){.global = note_global, .user = survey});
        survey->files += !survey->source->is_built_in;
    }
    report_missing(survey);
}

int globals_main(invocation *invocation) {
    survey survey = {.invocation = invocation};
    state state = {0};
    state_open(&state);
    bool is_taken = state_try(&state, IN_FILE, take_survey, &survey);
    if (is_taken)
        fprintf(invocation->stream, "%sglobals that are read and never defined: %d, in %d files\n",
                survey.missing ? "\n" : "", survey.missing, survey.files);
    else
        model_add_ending(&invocation->problem, &state.ending);
    state_close(&state);
    return is_taken ? survey.missing > 0 : 2;
}
