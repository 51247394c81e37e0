/* Reads data files as UTF-8, and finds the values that --set gives for their cells. */
#include "lua/data/files.h"

#include "lua/api/modules.h"
#include "lua/api/no_op.h"
#include "lua/data/tab.h"
#include "lua/runtime/chunk.h"
#include "lua/runtime/world.h"

#include <dirent.h>
#include <iconv.h>
#include <strings.h>
#include <unistd.h>

#define OVERRIDE_PREFIX "tab."

enum { MAX_GROWTH = 4 }; /* UTF-8 needs at most so many bytes for one of any encoding */

static void push_converted(lua_State *lua, const ao_text *content, const char *path, const char *encoding,
                           const char *option) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        mistake(lua, "there is no encoding \"%s\"; `iconv --list` names them", encoding);
    ao_text text = {0};
    ao_text_reserve(&text, MAX_GROWTH * content->size);
    char *in = content->bytes, *out = text.bytes;
    size_t left = content->size, room = text.capacity, line = 1;
    iconv(converter, &in, &left, &out, &room);
    iconv_close(converter);
    for (const char *at = text.bytes; left && at < out; at++) line += *at == '\n';
    if (!left) lua_pushlstring(lua, text.bytes, (size_t)(out - text.bytes));
    ao_text_free(&text);
    if (left)
        mistake(lua, "%s, line %zu: this is not %s; set the option `%s`, to GBK or UTF-16 say", path, line,
                encoding, option);
}

static int push_file(lua_State *lua, const char *encoding_option) {
    const char *path = source_resolve(argument_text(lua, 1));
    const ao_text *content = read_named_file(lua, path);
    if (lua_isnoneornil(lua, 2))
        lua_pushlstring(lua, content->bytes, content->size);
    else
        push_converted(lua, content, path, argument_text(lua, 2), encoding_option);
    lua_pushstring(lua, path);
    return 2;
}

/* (path, encoding) -> text, the path as messages show it. With no encoding, the bytes stay as they are. */
static int read_file(lua_State *lua) {
    return push_file(lua, "encoding");
}

/* The same with a third argument: the option that gave the encoding. */
static int read_data(lua_State *lua) {
    return push_file(lua, argument_text(lua, 3));
}

/* (path, extension) -> that path with the extension. If there is no such file, one whose name differs in
 * letter case alone will do, as it does on Windows. */
static int file_beside(lua_State *lua) {
    const char *path = argument_text(lua, 1), *name = basename(path), *dot = strrchr(name, '.');
    const char *folder = lua_pushlstring(lua, path, (size_t)(name - path));
    const char *stem = lua_pushlstring(lua, name, dot ? (size_t)(dot - name) : strlen(name));
    const char *wanted = lua_pushfstring(lua, "%s%s", stem, argument_text(lua, 2));
    if (!access(source_resolve(lua_pushfstring(lua, "%s%s", folder, wanted)), F_OK)) return 1;
    const char *resolved = source_resolve(folder), *found = wanted;
    struct dirent **entries = NULL;
    for (int left = scandir(*resolved ? resolved : ".", &entries, NULL, alphasort); left-- > 0;
         free(entries[left]))
        if (!strcasecmp(entries[left]->d_name, wanted)) found = ao_intern(entries[left]->d_name);
    free((void *)entries);
    lua_pushfstring(lua, "%s%s", folder, found);
    return 1;
}

/* (table's name) -> {[key] = value} */
static int take_overrides(lua_State *lua) {
    world *world = state_of(lua)->world;
    const char *prefix = lua_pushfstring(lua, OVERRIDE_PREFIX "%s.", argument_text(lua, 1)), *key;
    lua_newtable(lua);
    for (size_t at = 0; world && (key = ao_intern(ao_option_key(at))) && *key; at++) {
        if (strncmp(key, prefix, strlen(prefix)) != 0) continue;
        if (!pointers_have(&world->overrides_used, key)) pointers_add(&world->overrides_used, key);
        lua_pushstring(lua, ao_option_text(key));
        lua_setfield(lua, -2, key);
    }
    return 1;
}

void require_overrides_used(lua_State *lua) {
    const char *key;
    for (size_t at = 0; (key = ao_option_key(at)); at++)
        if (!strncmp(key, OVERRIDE_PREFIX, strlen(OVERRIDE_PREFIX)) &&
            !pointers_have(&state_of(lua)->world->overrides_used, ao_intern(key)))
            mistake(lua,
                    "--set %s names no table that set-up loads; the form is tab.FILE.INDEX.COLUMN, with the "
                    "file's name less its extension",
                    key);
}

const api_function file_functions[] = {{"read_file", read_file, ANYWHERE}, {0}};
const api_function data_file_functions[] = {{"take_overrides", take_overrides, ANYWHERE},
                                            {"parse_tab", tab_parse, ANYWHERE},
                                            {"parse_cell", tab_parse_cell, ANYWHERE},
                                            {"parse_type", tab_parse_type, ANYWHERE},
                                            {"read_data", read_data, ANYWHERE},
                                            {"file_beside", file_beside, ANYWHERE},
                                            {"parse_xml", xml_parse, ANYWHERE},
                                            {"count_no_op", no_op_count, ANYWHERE},
                                            {"fits", no_op_fits, ANYWHERE},
                                            {0}};
