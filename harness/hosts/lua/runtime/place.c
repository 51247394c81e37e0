/* Reads Lua's call stack, in words that are the same under each version of Lua. */
#include "lua/runtime/place.h"

#include "kit/coverage.h"
#include "lua/runtime/chunk.h"

#include <stdio.h>

enum { MAX_FRAMES_SEARCHED = 200 };

static struct {
    const char *chunk_name;
    source *source;
} recent[16];

ao_site place_of_caller(lua_State *lua) {
    ao_site innermost = {0};
    lua_Debug frame;
    for (int level = 0; level < MAX_FRAMES_SEARCHED && lua_getstack(lua, level, &frame); level++) {
        lua_getinfo(lua, "Sl", &frame);
        const source *source = source_of_chunk(frame.source);
        if (!source || source->is_built_in) continue;
        ao_site site = {source->path, frame.currentline};
        if (!source->is_library) return site;
        if (!innermost.file) innermost = site;
    }
    return innermost;
}

/* A function counts once, at its innermost call, so that a loop by recursion stays at one place. */
uint64_t place_of_stack(lua_State *lua, ao_site *site) {
    uint64_t functions[MAX_FRAMES_SEARCHED], place = 0;
    int count = 0;
    lua_Debug frame;
    *site = (ao_site){0};
    for (int level = 1; level < MAX_FRAMES_SEARCHED && lua_getstack(lua, level, &frame); level++) {
        lua_getinfo(lua, "Sl", &frame);
        const source *source = source_of_chunk(frame.source);
        if (!source || source->is_built_in) continue;
        if (!site->file && !source->is_library) *site = (ao_site){source->path, frame.currentline};
        uint64_t function = functions[count] = source->hash + ((uint64_t)frame.linedefined << 32);
        int first = 0;
        while (functions[first] != function) first++;
        if (first < count) continue;
        count++;
        place =
            (place ^ place >> 29 ^ (function + (uint64_t)frame.currentline)) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return place;
}

ao_site place_of_function(lua_State *lua) {
    lua_Debug function;
    lua_pushvalue(lua, -1);
    lua_getinfo(lua, ">S", &function);
    const source *source = source_of_chunk(function.source);
    return source && !source->is_library ? (ao_site){source->path, function.linedefined}
                                         : place_of_caller(lua);
}

ao_site place_of_line(lua_State *lua, lua_Debug *event) {
    lua_getinfo(lua, "S", event);
    const source *source = source_of_chunk(event->source);
    return source && !source->is_library ? (ao_site){source->path, event->currentline} : (ao_site){0};
}

bool place_is_own(ao_site site) {
    const source *source = site.file ? source_find(site.file) : NULL;
    return source && !source->is_library;
}

bool place_is_own_function(lua_State *lua) {
    lua_Debug function;
    lua_pushvalue(lua, -1);
    lua_getinfo(lua, ">S", &function);
    const source *source = source_of_chunk(function.source);
    return source && !source->is_library;
}

/* Lua cuts a long path short, so only its end is compared. */
static const char *after_site(const char *message, ao_site site) {
    char ending[300];
    snprintf(ending, sizeof ending, "%s:%d: ", site.file ? basename(site.file) : "", site.line);
    const char *found = strstr(message, ending);
    return found && found - message < LUA_IDSIZE ? found + strlen(ending) : message;
}

void place_add_error(ao_text *out, lua_State *lua, ao_site site) {
    if (lua_type(lua, -1) != LUA_TSTRING) {
        ao_text_format(out, "error() was called with a %s value", luaL_typename(lua, -1));
        return;
    }
    const char *message = after_site(lua_tostring(lua, -1), site);
    ao_text_format(out, "%.600s", message);
    if (strstr(message, "a nil value (global '"))
        ao_text_add(out, "; if that is the engine's, `anyorder globals` lists all that the boundary lacks");
}

void place_add_traceback(ending *ending, lua_State *lua) {
    lua_Debug frame;
    for (int level = 0; level < MAX_FRAMES_SEARCHED && lua_getstack(lua, level, &frame); level++) {
        lua_getinfo(lua, "Sln", &frame);
        const source *source = source_of_chunk(frame.source);
        const char *function = frame.name && *frame.name != '?' ? frame.name : NULL;
        if (source && !source->is_built_in &&
            !ending_add_frame(ending, (ao_site){source->path, frame.currentline}, function))
            return;
    }
}

void place_forget_addresses(void) {
    memset(recent, 0, sizeof recent);
}

void place_note_line(lua_State *lua, lua_Debug *event) {
    lua_getinfo(lua, "S", event);
    size_t slot = (uintptr_t)event->source / 16 % COUNT_OF(recent);
    if (recent[slot].chunk_name != event->source) {
        recent[slot].chunk_name = event->source;
        recent[slot].source = source_of_chunk(event->source);
    }
    if (recent[slot].source && event->currentline >= 0)
        coverage_note_line(recent[slot].source, event->currentline, state_of(lua)->node);
}
