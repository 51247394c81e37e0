#!/usr/bin/env bash
# Modules in C: their memory is reset and is each node's own, their order of keys is fixed, and they cannot reach outside.
# shellcheck source=../program/lib.sh
source "$ROOT/tests/program/lib.sh"

[[ "$(uname -m)" == x86_64 ]] || skip "it needs x86-64"
cat >own.c <<'END'
#include <lauxlib.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>
static int calls, *on_heap;
static int count(lua_State *lua) {
    on_heap = realloc(on_heap, 100000);
    if (!calls) *on_heap = 0;
    lua_pushfstring(lua, "%d %d %d", ++calls, ++*on_heap, (int)(time(NULL) - 1704067200));
    return 1;
}
static int reach_out(lua_State *lua) { return unlink("own.c"); }
int luaopen_own(lua_State *lua) {
    luaL_newlib(lua, ((luaL_Reg[]){{"count", count}, {"reach_out", reach_out}, {0}}));
    return 1;
}
END
version=$(anyorder --version | sed -n 's/^Lua \(5\..\).*/\1/p')
# shellcheck disable=SC2046
exits 0 "$COMPILER" -w -shared -fPIC $(pkg-config --cflags "lua$version") own.c -o own.so
cat >model.lua <<'END'
local ao = require "anyorder"
local cjson = require "cjson"
local function node()
    local early = ao.self() == "a" and require "own".count()
    local seen = {}
    ao.fields(seen)
    ao.on("Hello", function() end)
    ao.on("Go", function()
        ao.send("a", "Hello")
        local all, lpeg = {}, require "lpeg"
        for at = 1, 40 do all["key" .. at] = {at, {["x" .. at] = true, y = lpeg.match(lpeg.C(lpeg.R "09" ^ 1), at .. "a")}} end
        io.open("save", "w"):write(cjson.encode(all)):close()
        seen.saved, seen.count = io.open("save"):read("a"), require "own".count()
        ao.log("%s: %s, %s; %s", ao.self(), early, seen.count, require "cjson.safe".decode("{"))
        if ao.option_text("more") then load(ao.option_text("more"))() end
    end)
end
return {name = "m", c_modules = {"cjson", "lpeg", "own"}, options = {{name = "more"}}, setup = function()
    for _, name in ipairs {"a", "b"} do
        ao.add_node(name, node)
        ao.command(name, "Go", ao.seconds(10))
    end
end}
END
exits 0 anyorder run model.lua --json --trace
says 'a: 1 1 0, 2 2 10; nil' 'b: false, 1 1 10; nil'
first=$(json .digest)
for ((at = 0; at < 100; at++)); do
    exits 0 anyorder run model.lua --json
    json_is .digest "$first"
done
exits 0 anyorder fuzz model.lua --seed 1 --runs 500

exits 2 anyorder run model.lua --set 'more=require "own".reach_out()'
says 'calls unlink, which is not simulated'
[[ -e own.c ]] || fail "the module removed a real file"
cp own.so other.so
exits 1 anyorder run model.lua --set 'more=require "other"'
says "module 'other' not found"
echo text >own.so
exits 2 anyorder run model.lua
says 'cannot load own.so'
