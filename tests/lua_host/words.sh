#!/usr/bin/env bash
# The core's messages have Lua's names, and a user's own text is left as it is.
# shellcheck source=../lua/lib.sh
source "$ROOT/tests/lua/lib.sh"

has_no_c_names() {
    ! grep -E '\bao_[a-z]|AO_[A-Z]| \.[a-z_]{4,}|callback' stdout stderr || fail "a message has a name of C's"
}

while IFS='|' read -r code setup message; do
    handler_model "$code" "$setup"
    refused "$message"
    has_no_c_names
done <<'END'
ao.send("A", "Other")|ao.add_node("B", function() end)|has no handler
ao.token_issue("sale", 1)||is not declared with ao.token_kind
ao.reached("end")||is not declared with ao.sometimes
ao.history_end(7)||ao.history_end was given 7, which is no id from ao.history_begin
|ao.check {}|ao.check needs after_step, at_end or goal
|ao.agree("same", "A.x")|ao.agree needs two or more paths
|ao.agree("same", "A.x, A.y")|A never calls ao.fields
|ao.link {allow = "crash"}|give them to ao.add_node or ao.contract
|ao.add_node("B", type, {allow = "lose"})|"lose", "duplicate" and "redeliver" are for links: give them to ao.link or ao.contract
|ao.add_node("B", type, {process = "P", allow = "crash"}); ao.add_node("C", type, {process = "P"})|agree on "crash" and "pause" in allow
|ao.add_node("B", type, {process = "P", allow = "clock"}); ao.add_node("C", type, {process = "P"})|agree on "clock" in allow
END

handler_model ''
printf 'anyorder 1\nmodel model rules 1\ncrash A at 1s for 1s\n' >crash.order
exits 2 "$anyorder" replay model.lua crash.order
says 'it would need allow = "crash" on the node'

handler_model 'ao.send("A", "Go")' 'ao.contract {max_events = 10}'
exits 3 "$anyorder" run model.lua
says 'set settle_us in ao.contract, or else'

node_model 'ao.on("Go", type)' 'ao.add_node("B", function() ao.on_start(function() ao.send("A", "Go") end) end)
    ao.contract {allow = "lose"}; ao.link {from = "B", latency_us = 5}' 'tests = {
    crash = function() ao.script_open():crash("A") end,
    late = function() local script = ao.script_open {horizon_us = 1}; script:drop("B->A Go"); script:finish() end,
    search = function() ao.expect_no_failure(1, {horizon_us = 1}) end}'
exits 1 "$anyorder" test model.lua
says 'it would need allow = "crash"' 'which horizon_us can move' 'leave horizon_us out'
has_no_c_names
exits 0 "$anyorder" fuzz model.lua --engine random --seed 1 --runs 10 --json
[[ "$(json '.warnings[0].message')" == *'Say what it allows: allow = "nothing" if'* ]] || fail "the warning has other words"

handler_model 'ao.send("ao_x() .y AO_CRASH callback", "Go")'
refused 'there is no node "ao_x() .y AO_CRASH callback"'
handler_model 'ao.mistake("ao_send() needs a callback")'
refused 'ao_send() needs a callback'
