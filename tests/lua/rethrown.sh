#!/usr/bin/env bash
# An error that is caught and raised again is a finding at the line that first raised it.
# shellcheck source=../lua/lib.sh
source "$ROOT/tests/lua/lib.sh"

# is_at FILE CODE: the handler's error is reported in that file.
is_at() {
    handler_model "dofile 'bugs.lua'; $2"
    exits 1 "$anyorder" run model.lua --json
    json_is '.failures[0].property' "error in $1"
}

for bug in 'return nil + 1' 'error("sold out")' 'error("sold out", 0)' 'error {reason = "sold out"}' 'assert(false)'; do
    printf 'function Bug()\n    %s\nend\n' "$bug" >bugs.lua
    for again in 'local _, e = pcall(Bug); error(e)' \
        'local _, e = pcall(Bug); error(e, 0)' \
        'assert(pcall(Bug))' \
        'local _, e = pcall(Bug); error("failed: " .. (e.reason or e))' \
        'local _, e = pcall(Bug); error {cause = e}' \
        'local _, e = pcall(Bug); pcall(error, "in cleaning up"); ao.wait(nil, 5); error(e)' \
        'local _, e = xpcall(Bug, debug.traceback); error(e)' \
        'local _, e = xpcall(Bug, function() return {status = 500} end); error(e)' \
        'assert(pcall(function() assert(pcall(function() ao.wait(nil, 5); Bug() end)) end))' \
        'local _, e = coroutine.resume(coroutine.create(Bug)); error(e)' \
        'coroutine.wrap(Bug)()'; do
        is_at bugs.lua "$again"
        says 'at bugs.lua:2' 'raised again' 'at model.lua:3'
    done
    # What was caught and dealt with is not blamed for a later error.
    is_at model.lua 'pcall(Bug); error("something else")'
    is_at model.lua 'pcall(Bug); return {} < {}'
done
echo 'function Bug() error {reason = "sold out"} end' >bugs.lua
is_at model.lua 'pcall(Bug); error {reason = "sold out"}'
echo 'function Bug() error("sold out") end' >bugs.lua
is_at model.lua 'pcall(Bug); error("sold out")'
echo 'function Bug() error("sold out", 0) end' >bugs.lua
is_at model.lua 'if ao.now() == 0 then pcall(Bug); ao.send("A", "Go") else error("sold out", 0) end'

node_model 'local cart, profile
    local handlers = {Open = function() cart = {} end, Login = function() profile = {} end,
        Add = function() cart.item = 1 end,
        Rename = function() profile.name = "x" end}
    ao.on("*", function(_, _, type) assert(pcall(handlers[type])) end)' \
    'ao.add_node("B", function() ao.on("Send", function(command) ao.send("A", command.type) end) end)
    for at, type in ipairs {"Open", "Add", "Login", "Rename"} do ao.command("B", "Send", ao.ms(10 * at), {type = type}) end'
exits 1 "$anyorder" fuzz model.lua --engine random --keep-going --seed 1 --runs 1000 --json
json_is '.failures | length' 2
says 'model.lua:5' 'model.lua:6'

# The functions that catch give what Lua's own do.
handler_model 'local function all(...) return table.concat({select("#", ...), tostring((...)), select(2, ...)}, " ") end
    assert(all(pcall(math.max, 1, 2)) == "2 true 2" and all(pcall(error, "x", 0)) == "2 false x")
    assert(all(xpcall(math.max, error, 1, 2)) == "2 true 2")
    assert(all(xpcall(error, function(e) return e .. debug.getinfo(2, "S").what end, "x", 0)) == "2 false xC")
    local steps = coroutine.wrap(function(a) return coroutine.yield(a, 2) end)
    assert(all(steps(1)) == "2 1 2" and all(steps(3)) == "1 3")
    assert(select(2, pcall(steps)):find("dead coroutine"))
    assert(select(2, pcall(coroutine.wrap(error), 7)) == 7 and not pcall(coroutine.wrap, 1))
    local function deeper() return 1 + deeper() end
    assert(select(2, pcall(deeper)):find("stack overflow"))'
exits 0 "$anyorder" run model.lua
