#!/usr/bin/env bash
# With slow steps the shrinker gives up on fruitless passes, and still deletes faults and rounds times.
# shellcheck source=../lua/lib.sh
source "$ROOT/tests/lua/lib.sh"

# Each run has 600 idle steps, and the check takes twelve duplicates to fail.
node_model 'local seen, repeated = {}, 0
ao.on("Count", function(number)
    seen[number] = (seen[number] or 0) + 1
    if seen[number] == 2 then repeated = repeated + 1 end
end)
ao.on("Tick", type)
ao.on("End", function() ao.assert(repeated < 12, "few repeats") end)
ao.on_start(function() ao.timer_set("Tick", ao.ms(5), {periodic = true}) end)' \
    'ao.add_node("B", function() ao.on("Go", function(go) ao.send("A", "Count", go.number) end) end)
    for number = 1, 14 do ao.command("B", "Go", ao.ms(100 * number), {number = number}) end
    ao.command("A", "End", ao.seconds(3))
    ao.contract {allow = "duplicate", horizon_us = ao.seconds(2), settle_us = 1}'
{
    printf 'anyorder 1\nmodel model rules 1\n'
    for number in $(seq 14); do echo "duplicate B->A Count #$number after $((number * 37))ms"; done
} >found.order
exits 1 "$anyorder" shrink model.lua found.order --json
json_is '.failures[0].faults' 12
json_is '[.failures[0].fault_lines[] | select(endswith("after 1ms"))] | length' 12
(($(json .runs) < 4000)) || fail "it took $(json .runs) runs"
