/* Turns an XML file into Lua tables, with Expat. */
#include "lua/api/arguments.h"
#include "lua/data/files.h"

#include <expat.h>

enum { MAX_DEPTH = 100 };

/* The open elements lie on Lua's stack. */
typedef struct builder {
    lua_State *lua;
    XML_Parser parser;
    int depth, lines_skipped;
} builder;

static int current_line(const builder *builder) {
    return builder->lines_skipped + (int)XML_GetCurrentLineNumber(builder->parser);
}

static void open_element(void *user, const char *tag, const char **attributes) {
    builder *builder = user;
    lua_State *lua = builder->lua;
    if (++builder->depth > MAX_DEPTH) XML_StopParser(builder->parser, false);
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    lua_createtable(lua, 0, 4);
    lua_pushstring(lua, tag);
    lua_setfield(lua, -2, "tag");
    lua_pushliteral(lua, "");
    lua_setfield(lua, -2, "text");
    lua_pushinteger(lua, current_line(builder));
    lua_setfield(lua, -2, "line");
    lua_newtable(lua);
    for (; *attributes; attributes += 2) {
        lua_pushstring(lua, attributes[1]);
        lua_setfield(lua, -2, attributes[0]);
    }
    lua_setfield(lua, -2, "attributes");
}

static void close_element(void *user, const char *tag) {
    (void)tag;
    builder *builder = user;
    if (builder->depth <= MAX_DEPTH && --builder->depth)
        lua_rawseti(builder->lua, -2, (lua_Integer)lua_rawlen(builder->lua, -2) + 1);
}

/* The blanks that only lay the file out are left out. */
static void add_text(void *user, const char *text, int size) {
    lua_State *lua = ((builder *)user)->lua;
    lua_getfield(lua, -1, "text");
    while (!lua_rawlen(lua, -1) && size && strchr(" \t\n", *text)) text++, size--;
    lua_pushlstring(lua, text, (size_t)size);
    lua_concat(lua, 2);
    lua_setfield(lua, -2, "text");
}

/* Expat refuses a declaration after blank lines. */
static const char *skip_to_declaration(builder *builder, const char *text) {
    const char *start = text + (strncmp(text, "\xef\xbb\xbf", 3) ? 0 : 3);
    start += strspn(start, " \t\r\n");
    if (strncmp(start, "<?xml", strlen("<?xml")) != 0) return text;
    for (; text < start; text++) builder->lines_skipped += *text == '\n';
    return start;
}

int xml_parse(lua_State *lua) {
    argument_require(lua, 1, LUA_TSTRING);
    const char *text = lua_tostring(lua, 1), *path = ao_intern(argument_text(lua, 2));
    const char *option = lua_isnoneornil(lua, 4) ? "encoding" : argument_text(lua, 4);
    builder builder = {.lua = lua,
                       .parser = must_have(XML_ParserCreate(lua_toboolean(lua, 3) ? "UTF-8" : NULL))};
    const char *start = skip_to_declaration(&builder, text);
    XML_SetUserData(builder.parser, &builder);
    XML_SetElementHandler(builder.parser, open_element, close_element);
    XML_SetCharacterDataHandler(builder.parser, add_text);
    XML_Parse(builder.parser, start, (int)(text + lua_rawlen(lua, 1) - start), true);
    enum XML_Error error = XML_GetErrorCode(builder.parser);
    ao_site site = {path, current_line(&builder)};
    XML_ParserFree(builder.parser);
    if (builder.depth > MAX_DEPTH)
        mistake_at(lua, site, "elements nest deeper than the limit of %d", MAX_DEPTH);
    if (error == XML_ERROR_UNKNOWN_ENCODING)
        mistake_at(lua, site, "%s; set the option `%s`", XML_ErrorString(error), option);
    if (error) mistake_at(lua, site, "%s", XML_ErrorString(error));
    return 1;
}
