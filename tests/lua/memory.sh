#!/usr/bin/env bash
# Many small nodes fit into one process, under every engine, and a node that never stops allocating is a finding.
# shellcheck source=../lua/lib.sh
source "$ROOT/tests/lua/lib.sh"

cat >crowd.lua <<'END'
local ao = require "anyorder"
local function node()
    ao.on("Go", function() ao.send("node200", "Ping") end)
    ao.on("Ping", function()
        local all = {}
        while ao.option_text("greedy") do all[#all + 1] = ("x"):rep(1 << 20) end
    end)
end
local scenarios = {}
for number = 1, 3 do
    scenarios[number] = {name = "from" .. number, setup = function() ao.command("node" .. number, "Go", 0) end}
end
return {name = "crowd", scenarios = scenarios, options = {{name = "greedy"}},
    setup = function() for number = 1, 200 do ao.add_node("node" .. number, node) end end}
END
for engine in random libfuzzer afl; do
    has_engine anyorder "$engine" || continue
    exits 0 "$anyorder" fuzz crowd.lua --engine "$engine" --seed 1 --runs 300
done
exits 1 "$anyorder" run crowd.lua --set greedy=yes --json
json_is '.failures[0].property' out-of-memory
says '256 MiB'

# What one run took is given back: these would not fit together.
node_model 'ao.on("Go", function() local all = {}; while true do all[#all + 1] = ("x"):rep(1 << 20) end end)' '' \
    'max_memory_mb = 32, scenarios = (function()
        local all = {}
        for at = 1, 40 do all[at] = {name = "s" .. at, setup = function() ao.command("A", "Go", 0) end} end
        return all
    end)()'
(
    ulimit -d $((900 << 10))
    exits 1 "$anyorder" fuzz model.lua --engine random --keep-going --seed 1 --runs 80 --json
    json_is '[.failures[].property] | unique | join(" ")' out-of-memory
)
