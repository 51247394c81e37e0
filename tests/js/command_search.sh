#!/usr/bin/env bash
# With one node and no network, each engine searches the commands, and a failure shrinks to the fewest. Here in Lua.
# shellcheck source=../js/lib.sh
source "$ROOT/tests/js/lib.sh"

cat >model.lua <<'END'
local ao = require "anyorder"
local function app()
    local typed = ""
    ao.on("Key", function(command)
        typed = typed .. command.key
        ao.assert(not typed:find(ao.option_text("word")), "locked")
    end, {optional = true})
end
local function workload()
    for at = 1, 12 do ao.command("app", "Key", at, {key = ao.random("key", ao.option_int("keys"))}) end
end
return {name = "keys", setup = function() ao.add_node("app", app) end, scenarios = {{name = "typing", workload = workload}},
    options = {{name = "word", fallback = "x"}, {name = "keys", fallback = "8"}}}
END
for engine in random libfuzzer afl; do
    has_engine anyorder $engine || continue
    exits 0 anyorder fuzz model.lua --engine $engine --seed 1 --runs 500
    says 'the runs tried other commands'
    exits 1 anyorder fuzz model.lua --engine $engine --seed 1 --runs 5000 --set word=7531 --json
    json_is '.failures[0].commands' 4
done
# A workload that always lists the same commands has tested nothing more than one run does.
exits 3 anyorder fuzz model.lua --engine random --seed 1 --runs 500 --set keys=1
says 'No fault fired'
