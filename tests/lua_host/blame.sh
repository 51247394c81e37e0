#!/usr/bin/env bash
# A divergence is placed at a line of the user's, whichever library's handler ran it.
# shellcheck source=../lua/lib.sh
source "$ROOT/tests/lua/lib.sh"

# blames MODEL PLACE FAULT
blames() {
    printf 'anyorder 1\nmodel %s rules 1\n%s\n' "$1" "$3" >late.order
    exits 1 "$anyorder" replay "$1.lua" late.order --json
    json_is '.failures[0] | "\(.kind) \(.source)"' "diverged $2"
}

cp "$ROOT/tests/lua_host/till.lua" .
blames till till.lua:16 'lag bank->till Paid #1 by 2s'

cat >engine.lua <<'END'
local ao, engine = require "anyorder", {state = {}}
function engine.serve(callbacks)
    ao.fields(engine.state)
    ao.on("*", function(_, _, type)
        if callbacks[type] then callbacks[type]() else engine.state.last = type end
    end)
end
ao.library()
return engine
END
cat >model.lua <<'END'
local ao, engine = require "anyorder", require "engine"
local callbacks = {}
local function note(type) engine.state.last = type end
function callbacks.First()
    note("First")
end
local function sender()
    ao.on_start(function() ao.send("A", "First"); ao.send("A", "Second"); ao.send("A", "Third") end)
end
return {name = "model", setup = function()
    ao.add_node("A", function() engine.serve(callbacks) end)
    ao.add_node("B", sender)
end}
END
blames model model.lua:5 'lag B->A First #1 by 1s'
exits 1 "$anyorder" replay model.lua late.order --trace
grep -q 'handles First .*model.lua:5$' stdout || fail "the trace places the step elsewhere"
# Where only the library ran, it is the line that had it declare the handler.
blames model model.lua:11 'lag B->A Second #1 by 1s'

# A timer of the built-in boundary is placed in its callback.
cat >game.lua <<'END'
local Game = Module("Game")
function Game:OnStart()
    self:AddTimer(1, 1, function()
        State.last = "timer"
    end)
end
END
node_model 'State = {}; ao.fields(State); require("anyorder.boundary").load {files = {"game.lua"}, routes = {}, clients = {}}
ao.on("Go", function() State.last = "go" end)' 'ao.command("A", "Go", ao.seconds(2)); ao.contract {allow = "late_timers"}'
blames model game.lua:4 'lag A timer Timer #1 by 3s'
