/* Finds and loads a state's modules in C. */
#include "lua/runtime/c_modules.h"

#include "lua/runtime/chunk.h"

#include <dlfcn.h>
#include <errno.h>

const char *the_c_modules;

typedef struct c_module {
    code code;
    image saved;
    bool is_initialized, was_initialized;
    struct c_module *next;
} c_module;

static c_module *load(lua_State *lua, const char *path) {
    static ao_text problem;
    state *state = state_of(lua);
    for (c_module *each = state->c_modules; each; each = each->next)
        if (each->code.path == path) return each;
    c_module added = {.next = state->c_modules};
    elf_file file;
    if (!elf_read(path, &file)) mistake(lua, "cannot read %s: %s", path, strerror(errno));
    ao_text_clear(&problem);
    bool is_mapped = code_map(&added.code, path, file, &c_module_binder, &problem);
    free(file.bytes);
    if (!is_mapped) mistake(lua, "%s", problem.bytes);
    state->c_modules = memcpy(must_have(malloc(sizeof added)), &added, sizeof added);
    if (added.code.locals_size) mistake(lua, "%s has thread-local variables, which cannot be reset", path);
    return state->c_modules;
}

static bool push_opener(lua_State *lua, const char *path, const char *name) {
    c_module *module = load(lua, path);
    lua_CFunction opener;
    const char *symbol = lua_pushfstring(
        lua, "luaopen_%s", luaL_gsub(lua, lua_pushlstring(lua, name, strcspn(name, "-")), ".", "_"));
    if (!(*(void **)&opener = dlsym(module->code.library, symbol))) return false;
    span list = module->code.initializers;
    for (size_t at = 0; !module->is_initialized && at < list.size / sizeof(initializer *); at++)
        ((initializer **)list.start)[at](0, (char *[]){NULL}, (char *[]){NULL});
    module->is_initialized = true;
    lua_pushcfunction(lua, opener);
    lua_pushstring(lua, path);
    return true;
}

/* As in Lua, a.b may also be in the file of a. */
int c_module_search(lua_State *lua) {
    const char *name = luaL_checkstring(lua, 1), *patterns = luaL_checkstring(lua, 2);
    const char *root = lua_pushlstring(lua, name, strcspn(name, ".")),
               *path = search_path(lua, luaL_gsub(lua, name, ".", "/"), patterns);
    if (path && push_opener(lua, path, name)) return 2;
    if (!path && (path = search_path(lua, root, patterns)) && push_opener(lua, path, name)) return 2;
    if (path) lua_pushfstring(lua, "%sno module '%s' in file '%s'", SEARCHER_LINE, name, path);
    return 1;
}

void c_modules_save(state *state) {
    for (c_module *each = state->c_modules; each; each = each->next) {
        code_save_data(&each->code, &each->saved);
        each->was_initialized = each->is_initialized;
    }
}

/* One that a run has loaded stays mapped for the next. */
void c_modules_restore(state *state) {
    for (c_module *each = state->c_modules; each; each = each->next) {
        if (each->is_initialized) image_restore(each->was_initialized ? &each->saved : &each->code.pristine);
        each->is_initialized = each->was_initialized;
    }
}

void c_modules_close(state *state) {
    for (c_module *each; (each = state->c_modules); free(each)) {
        state->c_modules = each->next;
        code_unmap(&each->code);
        image_free(&each->saved);
    }
}
