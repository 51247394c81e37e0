/* Finds, reads and compiles Lua files, and gives Lua its ways of loading them. */
#include "source.h"

#include "arguments.h"

#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

static const char *model_folder = "";
static source *first, **last = &first;
static void *by_path;

void source_set_model_file(const char *path) {
    char *folder = must_have(strndup(path, (size_t)(basename(path) - path)));
    model_folder = ao_intern(folder);
    free(folder);
}

const char *source_resolve(const char *path) {
    static buffer resolved;
    while (!strncmp(path, "./", 2)) path += 2;
    buffer_clear(&resolved);
    buffer_format(&resolved, "%s%s", *path == '/' ? "" : model_folder, path);
    return ao_intern(resolved.bytes);
}

const buffer *source_read(lua_State *lua, const char *path) {
    static buffer content;
    if (buffer_read_file(&content, path, MAX_FILE_SIZE)) return &content;
    if (errno == EFBIG) mistake(lua, "%s is larger than the limit of %d MiB", path, MAX_FILE_SIZE >> 20);
    mistake(lua, "cannot read %s: %s", path, strerror(errno));
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const source *)a)->path, ((const source *)b)->path);
}

static source *find(const char *path) {
    source **found = tfind(&(source){.path = path}, &by_path, compare_paths);
    return found ? *found : NULL;
}

source *source_of_chunk(const char *chunk_name) {
    return *chunk_name == '@' ? find(chunk_name + 1) : NULL;
}

source *source_first(void) {
    return first;
}

static int keep_bytecode(lua_State *lua, const void *bytes, size_t size, void *bytecode) {
    (void)lua;
    if (size) buffer_add(bytecode, bytes, size);
    return 0;
}

void source_dump(lua_State *lua, buffer *bytecode) {
    lua_dump(lua, keep_bytecode, bytecode, false);
}

bool source_is_lua_file(const char *path) {
    const char *extension = strrchr(path, '.');
    return extension && !strcasecmp(extension, ".lua");
}

/* As Lua's own loader does, it passes over a byte order mark and a first line that starts with #. */
static source *compile(lua_State *lua, const char *path, const char *text, size_t size) {
    size_t skipped = strncmp(text, "\xef\xbb\xbf", 3) ? 0 : 3;
    if (text[skipped] == '#') skipped += strcspn(text + skipped, "\n");
    if (luaL_loadbufferx(lua, text + skipped, size - skipped, lua_pushfstring(lua, "@%s", path), "t")) {
        const char *message = lua_tostring(lua, -1);
        mistake_at(lua, (ao_site){0}, "%s%s%s", strstr(message, basename(path)) ? "" : path,
                   strstr(message, basename(path)) ? "" : ": ", message);
    }
    source *added = must_have(calloc(1, sizeof *added));
    added->path = ao_intern(path);
    added->hash = hash_of(text, size);
    source_dump(lua, &added->bytecode);
    lua_pop(lua, 2);
    must_have(tsearch(added, &by_path, compare_paths));
    *last = added;
    last = &added->next;
    return added;
}

static source *push_chunk(lua_State *lua, source *source) {
    if (luaL_loadbufferx(lua, source->bytecode.bytes, source->bytecode.size, source->path, "b"))
        lua_error(lua);
    return source;
}

source *source_load(lua_State *lua, const char *path) {
    source *source = find(path);
    if (source) return push_chunk(lua, source);
    const buffer *content = source_read(lua, path);
    return push_chunk(lua, compile(lua, path, content->bytes, content->size));
}

bool source_load_built_in(lua_State *lua, const char *module) {
    const built_in_file *file = built_in_files;
    while (file->module && strcmp(file->module, module) != 0) file++;
    if (!file->module) return false;
    source *source = find(module);
    if (!source) source = compile(lua, module, file->text, strlen(file->text));
    source->is_built_in = source->is_library = true;
    push_chunk(lua, source);
    return true;
}

static int search_module(lua_State *lua) {
    const char *module = luaL_checkstring(lua, 1);
    if (source_load_built_in(lua, module)) return 1;
    lua_getfield(lua, lua_upvalueindex(1), "path");
    const char *patterns = luaL_checkstring(lua, -1), *name = luaL_gsub(lua, module, ".", "/");
    lua_pushliteral(lua, "");
    for (size_t size; *patterns; patterns += size + (patterns[size] == ';')) {
        size = strcspn(patterns, ";");
        const char *path = source_resolve(luaL_gsub(lua, lua_pushlstring(lua, patterns, size), "?", name));
        if (size && (find(path) || !access(path, F_OK))) {
            source_load(lua, path);
            lua_pushstring(lua, path);
            return 2;
        }
        lua_pop(lua, 2);
        bool is_first = LUA_VERSION_NUM >= 504 && !lua_rawlen(lua, -1); /* 5.4 starts the line itself */
        lua_pushfstring(lua, "%sno file '%s'", is_first ? "" : "\n\t", path);
        lua_concat(lua, 2);
    }
    return 1;
}

static int load_file(lua_State *lua) {
    const char *path = source_resolve(argument_text(lua, 1));
    bool has_environment = !lua_isnone(lua, 3);
    if (!find(path) && access(path, R_OK)) return luaL_fileresult(lua, 0, path);
    source_load(lua, path);
    if (!has_environment) return 1;
    lua_pushvalue(lua, 3);
    lua_setupvalue(lua, -2, 1);
    return 1;
}

static int do_file(lua_State *lua) {
    const char *path = source_resolve(argument_text(lua, 1));
    lua_settop(lua, 0);
    source_load(lua, path);
    lua_call(lua, 0, LUA_MULTRET);
    return lua_gettop(lua);
}

/* Lua does not verify bytecode, which differs between versions too. */
static int load_text(lua_State *lua) {
    if (lua_gettop(lua) < 3) lua_settop(lua, 3);
    lua_pushliteral(lua, "t");
    lua_replace(lua, 3);
    return call_original(lua);
}

void source_open(lua_State *lua) {
    lua_getglobal(lua, "package");
    lua_pushliteral(lua, "?.lua;?/init.lua");
    lua_setfield(lua, -2, "path");
    lua_pushliteral(lua, "");
    lua_setfield(lua, -2, "cpath");
    lua_getfield(lua, -1, "searchers");
    lua_pushvalue(lua, -2);
    lua_pushcclosure(lua, search_module, 1);
    lua_rawseti(lua, -2, 2);
    for (int native = 4; native > 2; native--) {
        lua_pushnil(lua);
        lua_rawseti(lua, -2, native);
    }
    lua_pop(lua, 2);
    replace_functions(
        lua, "_G",
        (const luaL_Reg[]){{"loadfile", load_file}, {"dofile", do_file}, {"load", load_text}, {0}});
}
