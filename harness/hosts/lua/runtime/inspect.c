/* Values are moved to the state's main thread, which is idle while a handler runs. Tables are read raw, so
 * showing one runs none of the model's code. */
#include "lua/runtime/inspect.h"

#include "lua/data/wire.h"
#include "lua/runtime/chunk.h"

enum { MAX_ENTRIES_SHOWN = 16, MAX_BYTES_SHOWN = 200, VARIABLE_DEPTH = 1, EXPRESSION_DEPTH = 3 };

static void add_value(ao_text *out, lua_State *lua, int depth);

static int compare_entries(const void *first, const void *second) {
    return strverscmp(*(char *const *)first, *(char *const *)second);
}

static bool is_name(lua_State *lua, int key) {
    const char *text = lua_type(lua, key) == LUA_TSTRING ? lua_tostring(lua, key) : "";
    size_t size = 0;
    while (value_is_letter(text[size]) || (size && value_is_digit(text[size]))) size++;
    return size && size == lua_rawlen(lua, key);
}

/* Pops the value, which lies above its key. The caller frees the text. */
static char *describe_entry(lua_State *lua, int depth) {
    ao_text entry = {0};
    if (is_name(lua, -2)) {
        ao_text_add(&entry, lua_tostring(lua, -2));
    } else {
        ao_text_add(&entry, "[");
        lua_pushvalue(lua, -2);
        add_value(&entry, lua, 0);
        ao_text_add(&entry, "]");
    }
    ao_text_add(&entry, " = ");
    add_value(&entry, lua, depth);
    return entry.bytes;
}

/* Adds the entries beyond the list, sorted, while there is room. Returns the number of all entries. */
static size_t add_named_entries(ao_text *out, lua_State *lua, lua_Integer listed, int depth) {
    ao_text described = {0};
    for (lua_pushnil(lua); lua_next(lua, -2);) {
        lua_Integer place = lua_isinteger(lua, -2) ? lua_tointeger(lua, -2) : 0;
        if (place > 0 && place <= listed)
            lua_pop(lua, 1);
        else
            pointers_add(&described, describe_entry(lua, depth));
    }
    char **entries = (char **)described.bytes;
    size_t count = pointers_count(&described), shown = (size_t)listed;
    if (count) qsort(entries, count, sizeof *entries, compare_entries);
    for (size_t at = 0; at < count; at++, shown++) {
        if (shown < MAX_ENTRIES_SHOWN) ao_text_format(out, "%s%s", shown ? ", " : "", entries[at]);
        free(entries[at]);
    }
    ao_text_free(&described);
    return shown;
}

static void add_table(ao_text *out, lua_State *lua, int depth) {
    lua_Integer listed = 0;
    ao_text_add(out, "{");
    for (; lua_rawgeti(lua, -1, listed + 1) != LUA_TNIL; listed++) {
        if (listed && listed < MAX_ENTRIES_SHOWN) ao_text_add(out, ", ");
        if (listed < MAX_ENTRIES_SHOWN)
            add_value(out, lua, depth - 1);
        else
            lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
    size_t count = add_named_entries(out, lua, listed, depth - 1);
    if (count > MAX_ENTRIES_SHOWN) ao_text_format(out, ", (%zu more)", count - MAX_ENTRIES_SHOWN);
    ao_text_add(out, "}");
}

static void add_function(ao_text *out, lua_State *lua) {
    lua_Debug function;
    lua_pushvalue(lua, -1);
    lua_getinfo(lua, ">S", &function);
    const source *source = source_of_chunk(function.source);
    ao_text_add(out, "function");
    if (source) ao_text_format(out, " %s:%d", source->path, function.linedefined);
}

/* Pops it. Tables are opened `depth` levels down. */
static void add_value(ao_text *out, lua_State *lua, int depth) {
    int type = lua_type(lua, -1);
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    if (type == LUA_TSTRING) {
        size_t size = lua_rawlen(lua, -1);
        value_add_string(out, lua_tostring(lua, -1), size < MAX_BYTES_SHOWN ? size : MAX_BYTES_SHOWN);
        if (size > MAX_BYTES_SHOWN) ao_text_format(out, "... (%zu bytes)", size);
    } else if (type == LUA_TTABLE && depth) {
        add_table(out, lua, depth);
    } else if (type == LUA_TFUNCTION) {
        add_function(out, lua);
    } else if (type == LUA_TNIL || type == LUA_TBOOLEAN || type == LUA_TNUMBER) {
        wire_add_plain(out, lua, -1);
    } else {
        ao_text_add(out, type == LUA_TTABLE ? "{...}" : lua_typename(lua, type));
    }
    lua_pop(lua, 1);
}

/* Pushes a local's value on `to`, or else an upvalue's, and returns its name. NULL past the last. */
static const char *push_variable(const stack_frame *frame, bool is_local, int number, lua_State *to) {
    lua_Debug call;
    if (!lua_checkstack(frame->thread, 2) || !lua_getstack(frame->thread, frame->level, &call)) return NULL;
    if (!is_local) lua_getinfo(frame->thread, "f", &call);
    const char *name =
        is_local ? lua_getlocal(frame->thread, &call, number) : lua_getupvalue(frame->thread, -1, number);
    if (name) lua_xmove(frame->thread, to, 1);
    if (!is_local) lua_pop(frame->thread, 1);
    return name;
}

static bool is_anyorder(lua_State *lua) {
    lua_getfield(lua, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_getfield(lua, -1, "anyorder");
    bool same = lua_rawequal(lua, -1, -3);
    lua_pop(lua, 2);
    return same;
}

static void print_variables(const stack_frame *frame, bool are_locals) {
    lua_State *lua = state_of(frame->thread)->main;
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    const char *name;
    for (int number = 1; (name = push_variable(frame, are_locals, number, lua)); number++) {
        if (*name == '(' || !strcmp(name, "_ENV") || is_anyorder(lua)) {
            lua_pop(lua, 1);
            continue;
        }
        ao_text shown = {0};
        add_value(&shown, lua, VARIABLE_DEPTH);
        printf("    %s %s = %s\n", are_locals ? "local" : "upvalue", name, shown.bytes);
        ao_text_free(&shown);
    }
}

void inspect_print_variables(const stack_frame *frame) {
    print_variables(frame, true);
    print_variables(frame, false);
}

/* Pushes the last local of that name, or else the upvalue. */
static bool push_named(const stack_frame *frame, const char *wanted, lua_State *to) {
    for (int is_local = 1; is_local >= 0; is_local--) {
        const char *name;
        int found = 0;
        for (int number = 1; (name = push_variable(frame, is_local, number, to)); number++, lua_pop(to, 1))
            if (!strcmp(name, wanted)) found = number;
        if (found) return push_variable(frame, is_local, found, to);
    }
    return false;
}

/* The __index of an expression's environment. Its upvalue is the frame. */
static int look_up(lua_State *lua) {
    const stack_frame *frame = lua_touserdata(lua, lua_upvalueindex(1));
    const char *name = luaL_checkstring(lua, 2);
    if (push_named(frame, name, lua)) return 1;
    if (!push_named(frame, "_ENV", lua)) lua_pushglobaltable(lua);
    lua_getfield(lua, -1, name);
    return 1;
}

static void set_environment(lua_State *lua, const stack_frame *frame) {
    lua_newtable(lua);
    lua_newtable(lua);
    lua_pushlightuserdata(lua, (void *)frame);
    lua_pushcclosure(lua, look_up, 1);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
    lua_setupvalue(lua, -2, 1);
}

/* It runs as a check does, so it cannot act. */
static bool evaluate(lua_State *lua, const stack_frame *frame, const char *expression) {
    state *state = state_of(lua);
    ao_text code = {0};
    ao_text_format(&code, "return %s", expression);
    int status = luaL_loadbufferx(lua, code.bytes, code.size, "=print", "t");
    ao_text_free(&code);
    if (status != LUA_OK) return false;
    set_environment(lua, frame);
    phase outer = state->phase;
    state->phase = IN_CHECK;
    state->inspected = state->exit_point;
    status = lua_pcall(lua, 0, LUA_MULTRET, 0);
    state->inspected = NULL;
    state->phase = outer;
    return status == LUA_OK;
}

void inspect_print_expression(const stack_frame *frame, const char *expression) {
    lua_State *lua = state_of(frame->thread)->main;
    int top = lua_gettop(lua);
    ao_text shown = {0};
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    if (evaluate(lua, frame, expression)) {
        luaL_checkstack(lua, 1, NULL);
        for (int at = top + 1; at <= lua_gettop(lua); at++) {
            if (at > top + 1) ao_text_add(&shown, ", ");
            lua_pushvalue(lua, at);
            add_value(&shown, lua, EXPRESSION_DEPTH);
        }
    } else if (lua_type(lua, -1) == LUA_TSTRING) {
        ao_text_format(&shown, "error: %s", lua_tostring(lua, -1));
    } else {
        ao_text_add(&shown, "error: ");
        add_value(&shown, lua, EXPRESSION_DEPTH);
    }
    puts(shown.size ? shown.bytes : "(no value)");
    ao_text_free(&shown);
    lua_settop(lua, top);
}
