/* Reads the type of a column, and the cells under it. */
#include "lua/data/tab.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_SHOWN = 80 };
enum { INT = 'i', FLOAT = 'f', STRING = 's', BOOL = 'b', ARRAY = 'A', SET = 'S', MAP = 'M' };

void cell_refuse(const cell_reader *reader, const char *format, ...) {
    lua_State *lua = reader->lua;
    int top = lua_gettop(lua);
    lua_pushstring(lua, reader->place);
    if (reader->row) lua_pushfstring(lua, ", row %d", reader->row);
    if (reader->column) lua_pushfstring(lua, ", column %s", reader->column);
    lua_pushliteral(lua, ": ");
    va_list arguments;
    va_start(arguments, format);
    lua_pushvfstring(lua, format, arguments);
    va_end(arguments);
    lua_concat(lua, lua_gettop(lua) - top);
    lua_error(lua);
    abort();
}

static size_t size_of(span text) {
    return (size_t)(text.end - text.start);
}

static const char *shown(const cell_reader *reader, span text) {
    return lua_pushlstring(reader->lua, text.start, size_of(text) < MAX_SHOWN ? size_of(text) : MAX_SHOWN);
}

span span_trimmed(span text) {
    while (text.start < text.end && isspace((unsigned char)*text.start)) text.start++;
    while (text.start < text.end && isspace((unsigned char)text.end[-1])) text.end--;
    return text;
}

/* Returns what comes before the first separator, and leaves what comes after it. */
static span cut(span *rest, char separator) {
    const char *found = memchr(rest->start, separator, size_of(*rest));
    span first = {rest->start, found ? found : rest->end};
    rest->start = found ? found + 1 : rest->end;
    return first;
}

static bool is_word(span text, const char *word) {
    return size_of(text) == strlen(word) && !strncasecmp(text.start, word, size_of(text));
}

static char read_type_part(const cell_reader *reader, span word, int aliases) {
    static const char *const names[] = {"int", "float", "string", "bool", "Array", "Set", "Map"};
    static const char parts[] = {INT, FLOAT, STRING, BOOL, ARRAY, SET, MAP};
    char lower[MAX_SHOWN + 1] = {0};
    for (size_t at = 0; at < size_of(word) && at < MAX_SHOWN; at++)
        lower[at] = (char)tolower((unsigned char)word.start[at]);
    const char *name =
        lua_getfield(reader->lua, aliases, lower) == LUA_TSTRING ? lua_tostring(reader->lua, -1) : lower;
    for (size_t at = 0; at < sizeof parts; at++) {
        if (strcasecmp(name, names[at]) != 0) continue;
        lua_pop(reader->lua, 1);
        return parts[at];
    }
    cell_refuse(reader,
                "there is no type \"%s\"; use int, float, string, bool, Array_T, Set_T or Map_K_V, or set "
                "the option `types` or `type_row`",
                shown(reader, word));
}

static bool is_container(char part) {
    return isupper((unsigned char)part);
}

cell_type cell_read_type(const cell_reader *reader, span text, int aliases) {
    cell_type type = {0};
    span rest = span_trimmed(text);
    size_t count = 0, depth = 0;
    do {
        char before = (char)(count ? type.parts[count - 1] : 0);
        char part = type.parts[count++] = read_type_part(reader, cut(&rest, '_'), aliases);
        if (is_container(part) && (before == SET || before == MAP))
            cell_refuse(reader, "in \"%s\", a set's member or a map's key must be a single value",
                        shown(reader, text));
        if (is_container(part) && (++depth > strlen(reader->separators) || count + 2 > MAX_TYPE_PARTS))
            cell_refuse(reader, "\"%s\" nests deeper than the option `separators` has characters",
                        shown(reader, text));
        if (is_container(part) || before == MAP) continue;
        if (!size_of(rest)) return type;
        break;
    } while (size_of(rest) && count < MAX_TYPE_PARTS);
    cell_refuse(reader, "\"%s\" is not a whole type, such as Array_int or Map_string_int",
                shown(reader, text));
}

static void push_unescaped(lua_State *lua, span text) {
    static const char letters[] = "iqcse", meanings[] = "\"',;=";
    luaL_Buffer out;
    luaL_buffinit(lua, &out);
    for (const char *at = text.start; at < text.end; at++) {
        const char *letter = *at == '\\' && at + 1 < text.end && at[1] ? strchr(letters, at[1]) : NULL;
        luaL_addchar(&out, letter ? meanings[letter - letters] : *at);
        at += letter != NULL;
    }
    luaL_pushresult(&out);
}

/* A spreadsheet shortens a long number to 1.2E+11, so an exponent in a whole number means that digits are
 * lost. */
static void push_number(const cell_reader *reader, char part, span text) {
    lua_State *lua = reader->lua;
    char digits[MAX_SHOWN + 1] = "0";
    if (size_of(text) <= MAX_SHOWN) memcpy(digits, text.start, size_of(text));
    char *point = strchr(digits, '.');
    if (part == INT && point && !point[1 + strspn(point + 1, "0")]) *point = 0;
    bool is_number = size_of(text) <= MAX_SHOWN && !memchr(text.start, 0, size_of(text)) &&
                     lua_stringtonumber(lua, digits);
    if (!is_number || (part == INT && !lua_isinteger(lua, -1)))
        cell_refuse(reader, "\"%s\" is not %s", shown(reader, text),
                    part == INT ? "a whole number" : "a number");
    if (part == INT) return;
    lua_pushnumber(lua, lua_tonumber(lua, -1));
    lua_remove(lua, -2);
}

static void push_boolean(const cell_reader *reader, span text) {
    bool is_true = is_word(text, "true") || is_word(text, "1");
    if (!is_true && size_of(text) && !is_word(text, "false") && !is_word(text, "0"))
        cell_refuse(reader, "\"%s\" is not true, false, 1 or 0", shown(reader, text));
    lua_pushboolean(reader->lua, is_true);
}

static void push_value(const cell_reader *reader, const char *parts, span text, size_t depth);

static void add_map_entry(const cell_reader *reader, const char *parts, span entry, size_t depth) {
    if (!memchr(entry.start, '=', size_of(entry)))
        cell_refuse(reader, "the map entry \"%s\" has no \"=\"", shown(reader, entry));
    span key = span_trimmed(cut(&entry, '='));
    push_value(reader, parts, key, depth);
    lua_pushvalue(reader->lua, -1);
    if (lua_rawget(reader->lua, -3) != LUA_TNIL)
        cell_refuse(reader, "the map has the key \"%s\" twice", shown(reader, key));
    lua_pop(reader->lua, 1);
    push_value(reader, parts + 1, span_trimmed(entry), depth);
}

/* A separator at the end adds nothing. An empty item before that keeps its place in an array. */
static void push_container(const cell_reader *reader, const char *parts, span rest, size_t depth) {
    lua_State *lua = reader->lua;
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    lua_newtable(lua);
    for (lua_Integer position = 1; size_of(rest); position++) {
        span item = span_trimmed(cut(&rest, reader->separators[depth]));
        if (*parts != ARRAY && !size_of(item)) continue;
        if (*parts == ARRAY) lua_pushinteger(lua, position);
        (*parts == MAP ? add_map_entry : push_value)(reader, parts + 1, item, depth + 1);
        if (*parts == SET) lua_pushboolean(lua, true);
        lua_rawset(lua, -3);
    }
}

static void push_value(const cell_reader *reader, const char *parts, span text, size_t depth) {
    if (is_container(*parts))
        push_container(reader, parts, span_trimmed(text), depth);
    else if (*parts == STRING)
        push_unescaped(reader->lua, text);
    else if (*parts == BOOL)
        push_boolean(reader, span_trimmed(text));
    else
        push_number(reader, *parts, span_trimmed(text));
}

void cell_push(const cell_reader *reader, const cell_type *type, span text) {
    push_value(reader, type->parts, text, 0);
}

int tab_parse_cell(lua_State *lua) {
    size_t size;
    const char *text = luaL_checklstring(lua, 1, &size);
    cell_reader reader = {
        .lua = lua, .place = luaL_checkstring(lua, 2), .separators = luaL_checkstring(lua, 3)};
    push_value(&reader, luaL_checkstring(lua, 4), (span){text, text + size}, 0);
    return 1;
}

int tab_parse_type(lua_State *lua) {
    size_t size;
    const char *text = luaL_checklstring(lua, 1, &size);
    cell_reader reader = {
        .lua = lua, .place = luaL_checkstring(lua, 2), .separators = luaL_checkstring(lua, 3)};
    luaL_checktype(lua, 4, LUA_TTABLE);
    cell_type type = cell_read_type(&reader, (span){text, text + size}, 4);
    lua_pushstring(lua, type.parts);
    return 1;
}
