#!/usr/bin/env bash
# Booleans and lists are shown as such, and keep the digests, paths and logs that they had as texts and maps.
# shellcheck source=../lua/lib.sh
source "$ROOT/tests/lua/lib.sh"

node_model 'local state = {open = false, word = "true", log = {}, holes = {[2] = 1}, rows = {{ok = true}}}
ao.fields(state)
ao.on_start(function() ao.send("A", "Note", {1, true}); ao.send("B", "Echo", {2, {false}}) end)
ao.on("Note", function(note) state.open = true; table.insert(state.log, note[1]) end)
ao.on("Gap", function() state.log[5] = 5 end)' \
    'ao.add_node("B", function() ao.on("Echo", function(note) ao.send("A", "Note", note) end) end)' \
    'tests = {paths = function()
        local script = ao.script_open()
        script:finish()
        script:expect_field("A.log.2", 2)
        script:expect_field("A.open", true)
        script:expect_field("A.log", "{1: 1, 2: 2}")
    end}'
exits 0 "$anyorder" run model.lua --trace --write-log day.jsonl
says 'open false -> true' 'word absent -> "true"' 'log [1] -> [1, 2]' 'holes.2 absent -> 1' 'rows.1.ok absent -> true' \
    'Note #1 to A [1, true]' 'Echo #1 to B [2, [false]]' 'digest 90458a5d188599be'
same "$(jq -c 'select(.fields).fields' day.jsonl)" '{"holes":{"2":1},"log":[1,2],"open":true,"rows":[{"ok":true}],"word":"true"}'
exits 0 "$anyorder" run model.lua --commands day.jsonl
exits 0 "$anyorder" test model.lua

printf 'anyorder 1\nmodel model rules 1\nlag A->A Note #1 by 1s\n' >late.order
exits 1 "$anyorder" replay model.lua late.order
says 'A.log is [2, 1], expected [1, 2]'

# A list that gets a gap goes as a whole, and comes back member by member.
echo '{"time": "1s", "node": "A", "type": "Gap"}' >gap.jsonl
exits 0 "$anyorder" run model.lua --commands gap.jsonl --trace
says 'log [1, 2] -> absent' 'log.1 absent -> 1' 'log.5 absent -> 5'

while IFS='|' read -r status fields message; do
    echo "{\"time\": \"end\", \"node\": \"A\", \"fields\": $fields}" >end.jsonl
    exits "$status" "$anyorder" run model.lua --commands end.jsonl
    says "$message"
done <<'END'
0|{"open": "true", "log": {"1": 1, "2": 2}, "rows": {"1": {"ok": "true"}}}|PASS
1|{"open": false}|A.open is true, expected false
1|{"word": true}|A.word is "true", expected true
1|{"log": [1]}|A.log is [1, 2], expected [1]
1|{"rows": [{"ok": false}]}|A.rows.1.ok is true, expected false
END
