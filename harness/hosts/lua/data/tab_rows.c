/* Splits a .tab file into rows and cells, as a spreadsheet writes them, and reads its header. */
#include "lua/data/tab.h"

#include <stdio.h>
#include <string.h>

enum { USUAL_HEADER_ROWS = 4, MAX_HEADER_ROWS = 100 };
/* The stack: the arguments, the results, the columns' names and descriptions by position, and the cells of
 * the row in hand. */
enum {
    TEXT = 1,
    PATH,
    SEPARATORS,
    ALIASES,
    TYPE_ROW,
    HEADER_ROWS,
    MATCH,
    ROWS,
    ROW_NUMBERS,
    TYPES,
    NAMES,
    DESCRIBED,
    CELLS
};

typedef struct parser {
    cell_reader reader;
    span rest;
    int width, cell_count;
    bool is_blank; /* the row in hand */
    int type_row, header_rows;
    cell_type *types;
    span *defaults; /* with no start for a column that has none */
} parser;

static bool take(span *rest, char wanted) {
    bool found = rest->start < rest->end && *rest->start == wanted;
    rest->start += found;
    return found;
}

static bool is_at_cell_end(span rest) {
    return rest.start == rest.end || *rest.start == '\t' || *rest.start == '\r' || *rest.start == '\n';
}

static void push_quoted(parser *parser) {
    span *rest = &parser->rest;
    luaL_Buffer cell;
    luaL_buffinit(parser->reader.lua, &cell);
    bool is_closed = false;
    while (rest->start < rest->end && !is_closed) {
        char character = *rest->start++;
        if (character == '\r') take(rest, '\n');
        is_closed = character == '"' && !take(rest, '"');
        if (!is_closed) luaL_addchar(&cell, character == '\r' ? '\n' : character);
    }
    luaL_pushresult(&cell);
    if (is_closed && is_at_cell_end(*rest)) return;
    parser->reader.column = lua_pushfstring(parser->reader.lua, "%d", parser->cell_count + 1);
    cell_refuse(&parser->reader,
                "a cell that starts with a quote must end with one; write a quote in text as \\i");
}

static span span_at(lua_State *lua, int index) {
    size_t size = 0;
    const char *text = lua_isstring(lua, index) ? lua_tolstring(lua, index, &size) : "";
    return (span){text, text + size};
}

static bool is_blank(span text) {
    text = span_trimmed(text);
    return text.start == text.end;
}

/* Leaves the next row's cells on the stack, from CELLS up. */
static bool read_row(parser *parser) {
    lua_State *lua = parser->reader.lua;
    span *rest = &parser->rest;
    if (rest->start == rest->end) return false;
    lua_settop(lua, CELLS - 1);
    parser->reader.row++;
    parser->reader.column = NULL;
    parser->cell_count = 0;
    parser->is_blank = true;
    do {
        luaL_checkstack(lua, LUA_MINSTACK, NULL);
        if (parser->cell_count == MAX_COLUMNS)
            cell_refuse(&parser->reader, "more than the limit of %d columns", MAX_COLUMNS);
        const char *start = rest->start;
        if (take(rest, '"')) {
            push_quoted(parser);
        } else {
            while (!is_at_cell_end(*rest)) rest->start++;
            lua_pushlstring(lua, start, (size_t)(rest->start - start));
        }
        parser->is_blank = parser->is_blank && is_blank(span_at(lua, -1));
        parser->cell_count++;
    } while (take(rest, '\t'));
    take(rest, '\r');
    take(rest, '\n');
    return true;
}

static span cell_at(const parser *parser, int column) {
    static const char nothing[] = "";
    return column < parser->cell_count ? span_at(parser->reader.lua, CELLS + column)
                                       : (span){nothing, nothing};
}

/* False for a column with no name, which is a place for notes. */
static bool enter_column(parser *parser, int column) {
    lua_rawgeti(parser->reader.lua, NAMES, column + 1);
    parser->reader.column = lua_tostring(parser->reader.lua, -1);
    lua_pop(parser->reader.lua, 1);
    return parser->reader.column;
}

static void read_names(parser *parser) {
    lua_State *lua = parser->reader.lua;
    parser->width = parser->cell_count;
    for (int column = 0; column < parser->width; column++) {
        span name = span_trimmed(cell_at(parser, column));
        if (name.start == name.end) continue;
        const char *kept = lua_pushlstring(lua, name.start, (size_t)(name.end - name.start));
        lua_rawseti(lua, NAMES, column + 1);
        if (lua_getfield(lua, TYPES, kept) != LUA_TNIL)
            cell_refuse(&parser->reader, "two columns are called \"%s\"", kept);
        lua_pushboolean(lua, true);
        lua_setfield(lua, TYPES, kept);
        lua_pop(lua, 1);
    }
}

/* The table of descriptions keeps the text alive. It has no start if it is absent. */
static span described(const parser *parser, int column, const char *fact) {
    lua_State *lua = parser->reader.lua;
    int top = lua_gettop(lua);
    bool is_there = lua_rawgeti(lua, DESCRIBED, column + 1) && lua_getfield(lua, -1, fact) == LUA_TSTRING;
    span text = is_there ? span_at(lua, -1) : (span){0};
    lua_settop(lua, top);
    return text;
}

/* A bad default is refused even if no cell is empty. */
static void read_default(parser *parser, int column) {
    parser->defaults[column] = described(parser, column, "default");
    if (!parser->defaults[column].start) return;
    cell_reader reader = parser->reader;
    reader.place = described(parser, column, "default_place").start;
    reader.row = 0;
    cell_push(&reader, &parser->types[column], parser->defaults[column]);
    lua_pop(reader.lua, 1);
}

static void read_types(parser *parser) {
    for (int column = 0; column < parser->width; column++) {
        if (!enter_column(parser, column)) continue;
        cell_type *type = &parser->types[column];
        const char *parts = described(parser, column, "type").start;
        if (parts)
            snprintf(type->parts, sizeof type->parts, "%s", parts);
        else
            *type = cell_read_type(&parser->reader, cell_at(parser, column), ALIASES);
        lua_pushstring(parser->reader.lua, type->parts);
        lua_setfield(parser->reader.lua, TYPES, parser->reader.column);
        read_default(parser, column);
    }
}

static void match_description(const parser *parser) {
    lua_State *lua = parser->reader.lua;
    if (!lua_isfunction(lua, MATCH)) return;
    lua_pushvalue(lua, MATCH);
    lua_pushvalue(lua, NAMES);
    lua_call(lua, 1, 1);
    lua_replace(lua, DESCRIBED);
}

static bool looks_like_data(const parser *parser) {
    for (int column = 0; column < parser->width && column < parser->cell_count; column++)
        if (*parser->types[column].parts == 'i') return lua_isnumber(parser->reader.lua, CELLS + column);
    return false;
}

/* A row of empty cells is a row of labels. An empty line is not, though an editor may have made one of the
 * other. */
static void read_header(parser *parser) {
    bool has_skipped = false;
    for (int row = 1; row <= parser->header_rows;) {
        if (!read_row(parser))
            cell_refuse(&parser->reader,
                        "the file ends inside its header: a row of names, then %d of types and labels; the "
                        "option `header_rows` counts them all",
                        parser->header_rows - 1);
        bool is_label = row > 1 && row != parser->type_row;
        if (parser->is_blank && (!is_label || (parser->cell_count == 1 && parser->width > 1))) {
            has_skipped = has_skipped || is_label;
            continue;
        }
        if (row == 1) read_names(parser);
        if (row == 1) match_description(parser);
        if (row == (parser->type_row ? parser->type_row : 1)) read_types(parser);
        if (is_label && has_skipped && looks_like_data(parser))
            cell_refuse(&parser->reader, "this looks like data, but it is in the header unless an empty line "
                                         "above stands for a row of labels; put a label there");
        if (is_label && !parser->type_row && looks_like_data(parser))
            cell_refuse(&parser->reader,
                        "this looks like data, but the header has %d rows; set the option `header_rows`",
                        parser->header_rows);
        row++;
    }
}

/* Spaces are a value only in text. */
static span cell_or_default(const parser *parser, int column) {
    span cell = cell_at(parser, column);
    bool is_empty = *parser->types[column].parts == 's' ? cell.start == cell.end : is_blank(cell);
    return is_empty && parser->defaults[column].start ? parser->defaults[column] : cell;
}

static void add_row(parser *parser, lua_Integer position) {
    lua_State *lua = parser->reader.lua;
    for (int column = parser->width; column < parser->cell_count; column++)
        if (!is_blank(cell_at(parser, column)))
            cell_refuse(&parser->reader, "cell %d lies past the last of the %d columns", column + 1,
                        parser->width);
    lua_createtable(lua, 0, parser->width);
    for (int column = 0; column < parser->width; column++) {
        if (!enter_column(parser, column)) continue;
        cell_push(&parser->reader, &parser->types[column], cell_or_default(parser, column));
        lua_setfield(lua, -2, parser->reader.column);
    }
    lua_rawseti(lua, ROWS, position);
    lua_pushinteger(lua, parser->reader.row);
    lua_rawseti(lua, ROW_NUMBERS, position);
}

static void read_row_options(parser *parser) {
    lua_State *lua = parser->reader.lua;
    lua_Integer type_row = luaL_checkinteger(lua, TYPE_ROW);
    lua_Integer header_rows =
        lua_isnoneornil(lua, HEADER_ROWS) ? USUAL_HEADER_ROWS : lua_tointeger(lua, HEADER_ROWS);
    if (header_rows < 1 || header_rows > MAX_HEADER_ROWS)
        cell_refuse(&parser->reader, "the option `header_rows` must be from 1 to %d", MAX_HEADER_ROWS);
    if ((type_row || !lua_isfunction(lua, MATCH)) && (type_row < 2 || type_row > header_rows))
        cell_refuse(
            &parser->reader,
            header_rows == 1
                ? "with one header row there is no row of types; set the option `describe`, and no `type_row`"
                : "the option `type_row` must be from 2 to %d",
            (int)header_rows);
    parser->type_row = (int)type_row;
    parser->header_rows = (int)header_rows;
}

int tab_parse(lua_State *lua) {
    static cell_type types[MAX_COLUMNS];
    static span defaults[MAX_COLUMNS];
    luaL_checkstring(lua, TEXT);
    luaL_checktype(lua, ALIASES, LUA_TTABLE);
    parser parser = {.reader = {.lua = lua,
                                .place = luaL_checkstring(lua, PATH),
                                .separators = luaL_checkstring(lua, SEPARATORS)},
                     .rest = span_at(lua, TEXT),
                     .types = memset(types, 0, sizeof types),
                     .defaults = defaults};
    read_row_options(&parser);
    lua_settop(lua, MATCH);
    while (lua_gettop(lua) < DESCRIBED) lua_newtable(lua);
    if (!strncmp(parser.rest.start, "\xef\xbb\xbf", 3)) parser.rest.start += 3;
    read_header(&parser);
    for (lua_Integer count = 0; read_row(&parser);)
        if (!parser.is_blank) add_row(&parser, ++count);
    lua_settop(lua, TYPES);
    return TYPES - ROWS + 1;
}
