/* Keeps the latest errors that were caught, and recognizes one inside a later error. They lie in the state's
 * own memory, so a reset forgets them. */
#include "lua/runtime/origin.h"

#include "lua/runtime/place.h"

/* A text that is shorter is inside too many others by chance. */
enum { KEPT_ERRORS = 16, SHORTEST_TEXT = 4, MAX_DEPTH = 2, MAX_ENTRIES = 32 };

/* A userdata, whose user value is the error. */
typedef struct origin {
    ao_site site;
    const lua_State *catcher;
    uint64_t entry; /* of the state, in which it was caught */
    char frames[];
} origin;

/* The registry has a ring of them here, with their number so far at 0. */
static const char ring_key;

static lua_Integer push_ring(lua_State *lua) {
    if (lua_rawgetp(lua, LUA_REGISTRYINDEX, &ring_key) == LUA_TNIL) {
        lua_pop(lua, 1);
        lua_newtable(lua);
        lua_pushvalue(lua, -1);
        lua_rawsetp(lua, LUA_REGISTRYINDEX, &ring_key);
    }
    lua_rawgeti(lua, -1, 0);
    lua_Integer count = lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return count;
}

static void keep(lua_State *lua, ao_site site, const char *frames) {
    int error = lua_gettop(lua);
    lua_Integer count = push_ring(lua);
    origin *kept = lua_newuserdata(lua, sizeof *kept + strlen(frames) + 1);
    *kept = (origin){site, lua, state_of(lua)->entries};
    memcpy(kept->frames, frames, strlen(frames) + 1);
    lua_pushvalue(lua, error);
    lua_setuservalue(lua, -2);
    lua_rawseti(lua, -2, count % KEPT_ERRORS + 1);
    lua_pushinteger(lua, count + 1);
    lua_rawseti(lua, -2, 0);
    lua_settop(lua, error);
}

/* What follows the "FILE:LINE: " in a text, or NULL if it has none. */
static const char *after_position(const char *text) {
    for (const char *colon = strchr(text, ':'); colon; colon = strchr(colon + 1, ':')) {
        size_t digits = strspn(colon + 1, "0123456789");
        if (digits && !strncmp(colon + 1 + digits, ": ", 2)) return colon + digits + 3;
    }
    return NULL;
}

static bool quotes(const char *later, const char *earlier) {
    return strlen(earlier) >= SHORTEST_TEXT && strstr(later, earlier);
}

static bool is_made_of(lua_State *lua, int later, int earlier, bool is_near, int depth);

/* The same for any entry of whichever of the two is the `table`. */
static bool is_made_of_entry(lua_State *lua, int table, int later, int earlier, bool is_near, int depth) {
    int top = lua_gettop(lua), entries = 0;
    bool found = false;
    for (lua_pushnil(lua); lua_next(lua, table) && entries++ <= MAX_ENTRIES; lua_pop(lua, 1))
        found = found || is_made_of(lua, table == later ? top + 2 : later,
                                    table == earlier ? top + 2 : earlier, is_near, depth + 1);
    lua_settop(lua, top);
    return found && entries <= MAX_ENTRIES; /* or else it would depend on their order */
}

/* A text with a position stands for one line, however late it is raised again. Any other error could be
 * raised anew elsewhere, so it counts only near to where it was caught. */
static bool is_made_of(lua_State *lua, int later, int earlier, bool is_near, int depth) {
    if (lua_type(lua, later) == LUA_TSTRING && lua_type(lua, earlier) == LUA_TSTRING) {
        const char *text = lua_tostring(lua, later), *whole = lua_tostring(lua, earlier);
        const char *words = after_position(whole), *own_words = after_position(text);
        if (words) return strstr(text, whole) || (is_near && !own_words && quotes(text, words));
        return is_near && (quotes(text, whole) || (!depth && !strcmp(own_words ? own_words : text, whole)));
    }
    if (lua_rawequal(lua, later, earlier)) return is_near && (!depth || lua_istable(lua, later));
    if (depth == MAX_DEPTH) return false;
    if (lua_istable(lua, later)) return is_made_of_entry(lua, later, later, earlier, is_near, depth);
    return !depth && lua_istable(lua, earlier) &&
           is_made_of_entry(lua, earlier, later, earlier, is_near, depth);
}

/* The spare coroutine serves one handler after another. */
static bool is_near(const origin *origin, lua_State *raiser) {
    const state *state = state_of(raiser);
    return origin->entry == state->entries ||
           (origin->catcher == raiser && raiser != state->spare && raiser != state->main);
}

/* Whether the error on top of the stack is a text that starts with the very line that is raising it. It is
 * then new, even if that line has raised the same text before. */
static bool is_raised_afresh(lua_State *lua, lua_State *raiser) {
    const char *text = lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : NULL;
    const char *words = text ? after_position(text) : NULL;
    lua_Debug frame = {.currentline = -1};
    for (int level = 0; words && frame.currentline < 0 && lua_getstack(raiser, level, &frame); level++)
        lua_getinfo(raiser, "Sl", &frame);
    char position[LUA_IDSIZE + 32];
    int size = snprintf(position, sizeof position, "%s:%d: ", frame.short_src, frame.currentline);
    return words && words - text == size && !strncmp(text, position, (size_t)size) && !after_position(words);
}

/* The latest caught error that the one on top of the stack is made of, or NULL. */
static const origin *find(lua_State *lua, lua_State *raiser) {
    int error = lua_gettop(lua);
    const origin *found = NULL;
    bool is_afresh = is_raised_afresh(lua, raiser);
    if (!lua_checkstack(lua, LUA_MINSTACK)) return NULL;
    if (lua_rawgetp(lua, LUA_REGISTRYINDEX, &ring_key) == LUA_TTABLE) {
        lua_Integer count = push_ring(lua);
        for (lua_Integer at = count - 1; at >= 0 && at >= count - KEPT_ERRORS && !found;
             at--, lua_pop(lua, 2)) {
            lua_rawgeti(lua, error + 1, at % KEPT_ERRORS + 1);
            const origin *each = lua_touserdata(lua, -1);
            lua_getuservalue(lua, -1);
            if (is_afresh && lua_rawequal(lua, error, -1)) continue;
            if (is_made_of(lua, error, lua_gettop(lua), is_near(each, raiser), 0)) found = each;
        }
    }
    lua_settop(lua, error);
    return found;
}

void origin_note(lua_State *lua, lua_State *raiser) {
    static ending own;
    const origin *earlier = find(lua, raiser);
    ao_text *frames = ending_begin(&own, AO_DIED, NULL, earlier ? earlier->site : place_of_caller(raiser));
    if (earlier)
        ao_text_add(frames, earlier->frames);
    else
        place_add_traceback(&own, raiser);
    if (lua_checkstack(lua, LUA_MINSTACK)) keep(lua, own.site, frames->bytes);
}

void origin_note_result(lua_State *lua) {
    lua_Integer count = push_ring(lua);
    lua_rawgeti(lua, -1, (count + KEPT_ERRORS - 1) % KEPT_ERRORS + 1);
    const origin *latest = lua_touserdata(lua, -1);
    lua_pushvalue(lua, -3);
    if (latest) keep(lua, latest->site, latest->frames);
    lua_pop(lua, 3);
}

void origin_end(lua_State *lua) {
    ending *ending = &state_of(lua)->ending;
    ao_site site = place_of_caller(lua);
    const origin *first = find(lua, lua);
    bool is_again =
        first && first->site.file && (first->site.file != site.file || first->site.line != site.line);
    ao_text *message = ending_begin_error(ending, is_again ? first->site : site, "Lua");
    place_add_error(message, lua, site);
    if (is_again)
        ao_text_format(message, "%s%s", first->frames, site.file ? "\n  caught, and raised again" : "");
    place_add_traceback(ending, lua);
}
