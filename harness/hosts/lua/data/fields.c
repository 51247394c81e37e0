/* Writes Lua values as fields. Every table is a map, so that a path can name any entry, and one whose keys
 * are 1, 2, 3 and so on is only shown as a list. */
#include "lua/data/fields.h"

#include "lua/api/modules.h"
#include "lua/data/wire.h"
#include "lua/repeatable/keys.h"

#include <anyorder/interpreter.h>

enum { DEFAULT_DECIMALS = 6, MOST_DECIMALS = 17, MAX_FIELDS = 1000000 };

static const char mark_key;

typedef struct writer {
    lua_State *lua;
    ao_fields *out;
    size_t count;
    int decimals;
} writer;

/* A marked value is a table that holds it, with a metatable that holds the mark. */
static int wrap(lua_State *lua, field_mark mark) {
    if (lua_isnoneornil(lua, 1)) return 0;
    lua_createtable(lua, 1, 0);
    lua_pushvalue(lua, 1);
    lua_rawseti(lua, -2, 1);
    lua_createtable(lua, 0, 1);
    lua_pushinteger(lua, mark);
    lua_rawsetp(lua, -2, &mark_key);
    lua_setmetatable(lua, -2);
    return 1;
}

field_mark fields_unwrap(lua_State *lua, int table) {
    if (!lua_getmetatable(lua, table)) return MARK_NONE;
    lua_rawgetp(lua, -1, &mark_key);
    field_mark mark = (field_mark)lua_tointeger(lua, -1);
    lua_pop(lua, 2);
    if (mark) lua_rawgeti(lua, table, 1);
    return mark;
}

static void write_value(writer *writer, const char *name, int index, int depth);

/* A string that spells another key of the table, or holds the byte 0, is quoted. */
static const char *name_of_key(lua_State *lua, int table, int key) {
    static ao_text name;
    int type = lua_type(lua, key);
    if (type >= LUA_TTABLE)
        mistake(lua, "a table with a %s as a key cannot be a field", lua_typename(lua, type));
    if (type == LUA_TSTRING) {
        const char *text = lua_tostring(lua, key);
        if (strlen(text) != lua_rawlen(lua, key)) return wire_encode(lua, key, WIRE_STRICT)->bytes;
        if (*text > '9' || !lua_stringtonumber(lua, text)) return text;
        bool clashes = lua_rawget(lua, table) != LUA_TNIL;
        lua_pop(lua, 1);
        return clashes ? wire_encode(lua, key, WIRE_STRICT)->bytes : text;
    }
    ao_text_clear(&name);
    wire_add_plain(&name, lua, key);
    return name.bytes;
}

static bool is_integer(lua_State *lua, int index, lua_Integer integer) {
    return lua_isinteger(lua, index) && lua_tointeger(lua, index) == integer;
}

/* Returns whether they make a list, which may be empty. */
static bool write_entries(writer *writer, int table, int depth) {
    lua_State *lua = writer->lua;
    int top = lua_gettop(lua), last = top + keys_push(lua, table);
    bool is_list = last == top || (is_integer(lua, top + 1, 1) && is_integer(lua, last, last - top));
    for (int key = top + 1; key <= last; key++, lua_settop(lua, last)) {
        lua_pushvalue(lua, key);
        if (lua_rawget(lua, table) <= LUA_TTABLE)
            write_value(writer, name_of_key(lua, table, key), last + 1, depth + 1);
        else
            is_list = false;
    }
    lua_settop(lua, top);
    return is_list;
}

static void write_table(writer *writer, const char *name, int table, int depth) {
    wire_check_nesting(writer->lua, depth);
    field_mark mark = fields_unwrap(writer->lua, table);
    if (mark == MARK_VARIES || mark >= MARK_DECIMALS) {
        int outer = writer->decimals;
        if (mark == MARK_VARIES) ao_field_varies(writer->out);
        if (mark >= MARK_DECIMALS) writer->decimals = (int)(mark - MARK_DECIMALS);
        luaL_checkstack(writer->lua, LUA_MINSTACK, NULL);
        write_value(writer, name, lua_gettop(writer->lua), depth + 1);
        writer->decimals = outer;
        return;
    }
    ao_field_open(writer->out, name, mark == MARK_SET ? AO_SET : AO_MAP);
    if (write_entries(writer, mark ? lua_gettop(writer->lua) : table, depth))
        ao_field_show_as_list(writer->out);
    ao_field_close(writer->out);
}

/* Lua's 3.0 is the field 3, so at a stated precision 2.999 and 3.001 may be that too. Stored digests rely on
 * the default leaving them floats. */
static void write_float(const writer *writer, const char *name, double value) {
    bool is_stated = writer->decimals != UNSTATED_DECIMALS;
    char digits[64], *rest = "";
    bool fits = is_stated && value > -0x1p62 && value < 0x1p62;
    if (fits) snprintf(digits, sizeof digits, "%.*f", writer->decimals, value);
    int64_t whole = fits ? strtoll(digits, &rest, 10) : 0;
    if (fits && !rest[strspn(rest, ".0")])
        ao_field_int(writer->out, name, whole);
    else
        ao_field_float(writer->out, name, value, is_stated ? writer->decimals : DEFAULT_DECIMALS);
}

static void write_value(writer *writer, const char *name, int index, int depth) {
    lua_State *lua = writer->lua;
    if (++writer->count > MAX_FIELDS) mistake(lua, "a node has more than the limit of %d fields", MAX_FIELDS);
    int type = lua_type(lua, index), is_whole = false;
    lua_Integer whole = type == LUA_TNUMBER ? lua_tointegerx(lua, index, &is_whole) : 0;
    if (type == LUA_TTABLE)
        write_table(writer, name, index, depth);
    else if (is_whole)
        ao_field_int(writer->out, name, whole);
    else if (type == LUA_TNUMBER)
        write_float(writer, name, lua_tonumber(lua, index));
    else if (type == LUA_TBOOLEAN)
        ao_field_boolean(writer->out, name, lua_toboolean(lua, index));
    else if (type != LUA_TSTRING)
        ao_field_text(writer->out, name, NULL);
    else if (strlen(lua_tostring(lua, index)) == lua_rawlen(lua, index))
        ao_field_text(writer->out, name, lua_tostring(lua, index));
    else
        ao_field_bytes(writer->out, name, lua_tostring(lua, index), lua_rawlen(lua, index));
}

int fields_require_decimals(lua_State *lua, int64_t decimals) {
    if (decimals < 0 || decimals > MOST_DECIMALS)
        mistake(lua, "a float must have 0 to %d decimals", MOST_DECIMALS);
    return (int)decimals;
}

/* Returns whether it is a list. */
static bool write_root(writer *writer, int index) {
    lua_State *lua = writer->lua;
    index = lua_absindex(lua, index);
    if (lua_istable(lua, index) && !fields_unwrap(lua, index)) return write_entries(writer, index, 0);
    if (!lua_isnil(lua, index)) write_value(writer, "value", index, 0);
    return false;
}

void fields_write(lua_State *lua, int index, int decimals, ao_fields *out) {
    write_root(&(writer){lua, out, 0, decimals}, index);
}

void fields_write_payload(lua_State *lua, int index, ao_fields *out) {
    if (write_root(&(writer){lua, out, 0, UNSTATED_DECIMALS}, index)) ao_field_show_as_list(out);
}

static int field_varies(lua_State *lua) {
    return wrap(lua, MARK_VARIES);
}

static int field_set(lua_State *lua) {
    argument_require(lua, 1, LUA_TTABLE);
    return wrap(lua, MARK_SET);
}

static int field_float(lua_State *lua) {
    return wrap(lua, (field_mark)(MARK_DECIMALS + fields_require_decimals(lua, argument_integer(lua, 2))));
}

const api_function field_functions[] = {{"field_float", field_float, ANYWHERE},
                                        {"field_varies", field_varies, ANYWHERE},
                                        {"field_set", field_set, ANYWHERE},
                                        {0}};
