/* Orders a table's keys. Lua's own order follows hashes of addresses, which differ between processes. */
#include "keys.h"

#include <stdlib.h>

enum { FEW = 12 };

static int64_t birth_of(lua_State *lua, int index) {
    const void *block =
        lua_isthread(lua, index) ? lua_getextraspace(lua_tothread(lua, index)) : lua_topointer(lua, index);
    uint64_t birth = lua_isuserdata(lua, index) ? 0 : heap_birth(&state_of(lua)->heap, block);
    if (!birth)
        mistake(lua, "a table with a built-in function or a userdata as a key has no repeatable order");
    return (int64_t)birth;
}

key key_at(lua_State *lua, int slot) {
    key key = {.slot = slot};
    int type = lua_type(lua, slot);
    if (type == LUA_TSTRING) {
        key.rank = RANK_STRING;
        key.text = lua_tolstring(lua, slot, &key.size);
    } else if (lua_isinteger(lua, slot)) {
        key.integer = lua_tointeger(lua, slot);
    } else if (type == LUA_TNUMBER) {
        key.rank = RANK_FLOAT;
        key.number = lua_tonumber(lua, slot);
    } else {
        key.rank = type == LUA_TBOOLEAN ? RANK_BOOLEAN : RANK_OBJECT;
        key.integer = type == LUA_TBOOLEAN ? lua_toboolean(lua, slot) : birth_of(lua, slot);
    }
    return key;
}

static int compare(const void *first, const void *second) {
    const key *a = first, *b = second;
    if (a->rank != b->rank) return a->rank < b->rank ? -1 : 1;
    if (a->rank == RANK_FLOAT) return (a->number > b->number) - (a->number < b->number);
    if (a->rank != RANK_STRING) return (a->integer > b->integer) - (a->integer < b->integer);
    if (*a->text != *b->text) return (unsigned char)*a->text - (unsigned char)*b->text;
    int order = memcmp(a->text, b->text, a->size < b->size ? a->size : b->size);
    return order ? order : (a->size > b->size) - (a->size < b->size);
}

bool keys_sort(key *keys, int count) {
    int at = 1;
    while (at < count && compare(&keys[at - 1], &keys[at]) < 0) at++;
    if (at >= count) return false;
    if (count > FEW) qsort(keys, (size_t)count, sizeof *keys, compare);
    for (; count <= FEW && at < count; at++) {
        key moving = keys[at];
        int to = at;
        for (; to && compare(&keys[to - 1], &moving) > 0; to--) keys[to] = keys[to - 1];
        keys[to] = moving;
    }
    return true;
}

/* Moves each key to its sorted slot, one cycle of the permutation at a time. */
static void arrange(lua_State *lua, key *keys, int count, int first_slot) {
    for (int start = first_slot; start < first_slot + count; start++) {
        if (keys[start - first_slot].slot == start) continue;
        lua_pushvalue(lua, start);
        int to = start;
        for (int from; (from = keys[to - first_slot].slot) != start; to = from) {
            lua_copy(lua, from, to);
            keys[to - first_slot].slot = to;
        }
        lua_replace(lua, to);
        keys[to - first_slot].slot = to;
    }
}

static void make_room(lua_State *lua, int count) {
    if (count > MAX_KEYS || !lua_checkstack(lua, 2 * LUA_MINSTACK))
        mistake(lua, "a table has more than the limit of %d keys that can be put in order", MAX_KEYS);
}

int keys_push(lua_State *lua, int table) {
    static key *keys;
    static int capacity;
    int first_slot = lua_gettop(lua) + 1, count = 0;
    make_room(lua, count);
    for (lua_pushnil(lua); lua_next(lua, table); lua_copy(lua, -2, -1)) {
        if (count == capacity)
            keys = must_have(realloc(keys, (size_t)(capacity = 2 * count + FEW) * sizeof *keys));
        keys[count] = key_at(lua, first_slot + count);
        if (++count % LUA_MINSTACK == 0) make_room(lua, count);
    }
    if (keys_sort(keys, count)) arrange(lua, keys, count, first_slot);
    return count;
}

void keys_push_first(lua_State *lua, int table) {
    key least = {0};
    lua_pushnil(lua);
    int result = lua_gettop(lua);
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        key candidate = key_at(lua, result + 1);
        if (least.slot && compare(&candidate, &least) > 0) continue;
        least = candidate;
        lua_copy(lua, result + 1, result);
    }
}

bool keys_are_in_order(lua_State *lua, int a, int b) {
    key first = key_at(lua, a), second = key_at(lua, b);
    return compare(&first, &second) < 0;
}
