/* Reads a Lua value from text. People edit stored values in logs and schedules, so nothing is taken on trust.
 */
#include "wire.h"

#include <math.h>

/* So many entries wait on the stack before their table is made, so that a small one is made at its size. */
enum { BATCH = 32, MAX_SAFE_DIGITS = 18 };

typedef struct decoder {
    lua_State *lua;
    const char *start, *at, *end;
} decoder;

static _Noreturn void refuse(const decoder *decoder) {
    int size = (int)(decoder->end - decoder->start);
    mistake(decoder->lua, "a stored or sent value is not a Lua literal, at byte %d of: %.*s",
            (int)(decoder->at - decoder->start) + 1, size < 200 ? size : 200, decoder->start);
}

/* The next character that is not blank, or 0 at the end. */
static char peek(decoder *decoder) {
    while (decoder->at < decoder->end && *decoder->at == ' ') decoder->at++;
    return (char)(decoder->at < decoder->end ? *decoder->at : 0);
}

static bool take(decoder *decoder, char wanted) {
    bool found = peek(decoder) == wanted;
    decoder->at += found;
    return found;
}

static bool is_in_word(char character) {
    return wire_is_letter(character) || wire_is_digit(character) || character == '-' || character == '.' ||
           character == '+' || character == '/';
}

static size_t take_word(decoder *decoder) {
    const char *start = decoder->at;
    while (decoder->at < decoder->end && is_in_word(*decoder->at)) decoder->at++;
    return (size_t)(decoder->at - start);
}

static void push_word(decoder *decoder, const char *word, size_t size) {
    size_t digits = 0;
    lua_Integer value = 0;
    for (; digits < size && digits < MAX_SAFE_DIGITS && wire_is_digit(word[digits]); digits++)
        value = value * 10 + (word[digits] - '0');
    if (size && digits == size) {
        lua_pushinteger(decoder->lua, value);
        return;
    }
    char text[64] = {0};
    if (size < sizeof text) memcpy(text, word, size);
    if (!strcmp(text, "true") || !strcmp(text, "false"))
        lua_pushboolean(decoder->lua, *text == 't');
    else if (!strcmp(text, "0/0"))
        lua_pushnumber(decoder->lua, NAN);
    else if (!lua_stringtonumber(decoder->lua, text))
        refuse(decoder);
}

static char take_escape(decoder *decoder) {
    int byte = 0, digits = 0;
    for (; digits < 3 && decoder->at < decoder->end && wire_is_digit(*decoder->at); digits++)
        byte = byte * 10 + (*decoder->at++ - '0');
    if (digits && byte < 256) return (char)byte;
    if (digits || decoder->at == decoder->end || (*decoder->at != '"' && *decoder->at != '\\'))
        refuse(decoder);
    return *decoder->at++;
}

static void push_quoted(decoder *decoder) {
    static buffer text;
    buffer_clear(&text);
    for (;;) {
        const char *plain = decoder->at;
        while (decoder->at < decoder->end && *decoder->at != '"' && *decoder->at != '\\') decoder->at++;
        buffer_add(&text, plain, (size_t)(decoder->at - plain));
        if (decoder->at == decoder->end) refuse(decoder);
        if (*decoder->at++ == '"') break;
        buffer_add(&text, &(char){take_escape(decoder)}, 1);
    }
    lua_pushlstring(decoder->lua, text.bytes, text.size);
}

static void push_value(decoder *decoder, int depth);

static void push_key(decoder *decoder, int depth, int *listed) {
    if (take(decoder, '[')) {
        push_value(decoder, depth);
        if (!lua_rawequal(decoder->lua, -1, -1) || !take(decoder, ']') || !take(decoder, '='))
            refuse(decoder);
        return;
    }
    const char *word = decoder->at;
    size_t size = take_word(decoder);
    if (size && take(decoder, '=')) {
        lua_pushlstring(decoder->lua, word, size);
        return;
    }
    decoder->at = word;
    lua_pushinteger(decoder->lua, ++*listed);
}

static void push_table(decoder *decoder, int depth) {
    lua_State *lua = decoder->lua;
    wire_check_nesting(lua, depth);
    luaL_checkstack(lua, 2 * BATCH + LUA_MINSTACK, NULL);
    lua_pushnil(lua);
    int table = lua_gettop(lua), listed = 0;
    for (bool is_open = true, is_made = false; is_open; is_made = true) {
        int waiting = 0;
        for (; waiting < BATCH && (is_open = !take(decoder, '}')); waiting++) {
            push_key(decoder, depth + 1, &listed);
            push_value(decoder, depth + 1);
            if (!take(decoder, ',') && peek(decoder) != '}') refuse(decoder);
        }
        if (!is_made) {
            lua_createtable(lua, listed, waiting - listed);
            lua_replace(lua, table);
        }
        for (; waiting; waiting--) lua_rawset(lua, table);
    }
}

static void push_value(decoder *decoder, int depth) {
    if (take(decoder, '{')) {
        push_table(decoder, depth);
    } else if (take(decoder, '"')) {
        push_quoted(decoder);
    } else {
        const char *word = decoder->at;
        push_word(decoder, word, take_word(decoder));
    }
}

void wire_push(lua_State *lua, const char *text, size_t size) {
    if (!size) {
        lua_pushnil(lua);
        return;
    }
    decoder decoder = {lua, text, text, text + size};
    push_value(&decoder, 0);
    if (peek(&decoder) || decoder.at != decoder.end) refuse(&decoder);
}
