#!/usr/bin/env bash
# Errors, endless loops and runaway memory in Lua are findings, with a place and a traceback.
# shellcheck source=../lua/lib.sh
source "$ROOT/tests/lua/lib.sh"

# finds KIND PROPERTY TEXT...
finds() {
    exits 1 "$anyorder" run model.lua --json
    json_is '.failures[0] | .kind + " " + .property' "$1 $2"
    shift 2
    says "$@"
}
small='max_instructions = 200000, max_memory_mb = 8'

printf 'function Pay(order)\n    return order.amount + 1\nend\n' >shop.lua
handler_model 'dofile "shop.lua"; Pay(nil)'
finds crash 'error in shop.lua' 'shop.lua:2' "attempt to index a nil value (local 'order')" 'at shop.lua:2 in Pay' 'at model.lua:3'

handler_model 'GetGuild(7)'
finds crash 'error in model.lua' "global 'GetGuild'" 'anyorder globals'
handler_model 'error({})'
finds crash 'error in model.lua' 'a table value'
handler_model 'ao.wait(nil, 5); error("after waiting")'
finds crash 'error in model.lua' 'after waiting'
handler_model 'local function deeper() return 1 + deeper() end; deeper()'
finds crash 'error in model.lua' 'stack overflow' '...'
handler_model '' 'ao.check {at_end = function() error("in a check") end}'
finds crash 'error in model.lua' 'in a check'
node_model 'ao.fields(function() return {a = {b = nil + 1}} end)'
finds crash 'error in model.lua' 'arithmetic on a nil value'

for loop in 'while true do end' \
    'while true do pcall(function() while true do end end) end' \
    'coroutine.wrap(function() while true do end end)()' \
    'table.sort({2, 1}, function() while true do end end)'; do
    handler_model "$loop" '' "$small"
    finds hang endless-loop 'model.lua:3' max_instructions
done
handler_model 'for _ = 1, 50000 do end' "ao.command('A', 'Go', 1); ao.command('A', 'Go', 2); ao.command('A', 'Go', 3); ao.command('A', 'Go', 4)" "$small"
exits 0 "$anyorder" run model.lua

for greed in 'local all = {}; while true do all[#all + 1] = ("x"):rep(100000) end' \
    'pcall(string.rep, "x", 1 << 30)'; do
    handler_model "$greed" '' "$small"
    finds crash out-of-memory '8 MiB'
done
handler_model 'for _ = 1, 300 do local _ = ("x"):rep(100000) end' '' "$small"
exits 0 "$anyorder" run model.lua

# The state that an error abandoned serves the next run, so the finding can be shrunk.
node_model 'local seen; ao.on("Go", function() ao.send("A", "One"); ao.send("A", "Two") end)
    ao.on("One", function() seen = true end); ao.on("Two", function() while not seen do end end)' \
    "ao.command('A', 'Go', 0); ao.link {from = 'A', to = 'A'}" "$small"
exits 1 "$anyorder" fuzz model.lua --engine random --seed 1 --runs 1000 --json
json_is '.failures[0] | [.kind, .faults] | join(" ")' 'hang 1'
