#!/usr/bin/env bash
# Through the tool: windows in sweeps and logs, clocks in sweeps, the hash of the rules, and floats' precision.
# shellcheck source=../lua/lib.sh
source "$ROOT/tests/lua/lib.sh"
recipes=$ROOT/model/recipes

# Neither end of the window fails, so only the exact round can find this.
exits 1 "$anyorder" sweep "$recipes/last-second-bid.lua" --set bug=on --json
json_is '.failures[0].fault_lines[0] | test("^move command auction Bid #2 to 10.00")' true
exits 0 "$anyorder" sweep "$recipes/last-second-bid.lua" --faults 2 --strict --json
json_is .exact true
exits 0 "$anyorder" run "$recipes/last-second-bid.lua" --write-log bids.jsonl
exits 1 "$anyorder" fuzz "$recipes/last-second-bid.lua" --set bug=on --commands bids.jsonl --engine random --seed 1 --runs 5000

exits 1 "$anyorder" sweep "$recipes/stream-replay.lua" --set bug=on
exits 1 "$anyorder" sweep "$recipes/lease-margin.lua" --set bug=on
exits 0 "$anyorder" sweep "$recipes/daily-reward.lua" --json
json_is '[.exact, .warnings[0].kind, .contracts[0].max_skew_us] | join(" ")' 'false sweep-not-exact 30000000'

printf 'return 1\n-- the rules\n' >rules.lua
handler_model 'ao.assert(not ao.maybe("slip"), "no slip")' '' 'rules_files = {"rules.lua"}'
exits 1 "$anyorder" fuzz model.lua --engine random --seed 1 --runs 5000 --json
exits 0 "$anyorder" keep model.lua "$(json '.failures[0].file')" --known --json
seed=$(json .file)
grep -qE '^model model rules 1 hash [0-9a-f]{16}$' "$seed" || fail "the seed has no hash"
exits 0 "$anyorder" share model.lua "$seed"
token=$(grep -oE 'ao2\.[^ ]+' stdout)
printf '\xef\xbb\xbfreturn 1\r\n-- the rules\r\n' >rules.lua
exits 0 "$anyorder" replay model.lua "$seed" --strict
never_says warning
echo 'return 2' >rules.lua
for saved in "$seed" "$token"; do
    exits 0 "$anyorder" replay model.lua "$saved"
    says 'the rules have changed since it was saved'
    exits 3 "$anyorder" replay model.lua "$saved" --strict --json
    json_is '.stale and .results[0].rules_changed' true
done
exits 0 "$anyorder" keep model.lua "$seed" --known
exits 0 "$anyorder" replay model.lua "$seed" --strict
rm rules.lua
refused 'names rules.lua, which cannot be read'

# rounds STATUS FIELDS: a fault takes `x` from just under 3 to just over.
rounds() {
    node_model "local x; ao.fields($2); ao.on_start(function() x = ao.maybe('more') and 3.004 or 2.996 end)"
    exits "$1" "$anyorder" sweep model.lua
}
rounds 1 'function() return {x = x} end'
rounds 0 'function() return {x = x} end, {decimals = 2}'
rounds 1 'function() return {x = x} end, {decimals = 3}'
rounds 0 'function() return {x = ao.field_float({x > 3 and 3.0 or x}, 1)} end'
rounds 1 'function() return {x = ao.field_float(1.5, 1), y = x} end'
node_model 'ao.fields({}, {decimals = 18})'
refused 'a float must have 0 to 17 decimals'

handler_model '' 'ao.command("A", "Go", 5, nil, {latest_us = 4})'
refused 'model.lua:5' 'must include its own time'
handler_model '' 'ao.contract {max_drift_percent = 91}'
refused 'max_drift_percent must be from'
node_model 'ao.on("T", print, {allow = "crash"})'
refused 'a handler can allow only late timers'

# A timer that waits out a pause moves with its end, so the exact round does not try each microsecond.
node_model 'ao.on_start(function() ao.timer_set("T", ao.ms(5)) end) ao.on("T", print)' 'ao.contract {allow = "pause"}'
exits 0 "$anyorder" sweep model.lua --json
json_is '.exact and .runs < 100' true
