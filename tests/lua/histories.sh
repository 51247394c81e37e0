#!/usr/bin/env bash
# Histories from Lua: the report of one with no order, the model's own step function, budgets and mistakes.
# shellcheck source=../lua/lib.sh
source "$ROOT/tests/lua/lib.sh"

exits 1 "$anyorder" replay "$ROOT/model/recipes/deposed-leader.lua" "$ROOT/corpus/deposed-leader/regressions/on.order" --set bug=on
says 'not linearizable: store' 'deposed-leader.lua:49' 'for the key "x"' 'ann write(2), from 3.5s to 3.504s' \
    'bob read() -> 1, from 4.5s to 4.502s' 'ends store["x"] read() -> 1'
never_says 'write(1), from'

# calls DECLARATION CODE: in CODE, call(KEY, RESULT, OPERATION, ...) begins an operation and ends it.
calls() {
    handler_model "local function call(key, result, ...) ao.history_end(ao.history_begin('h', key, ...), result) end $2" \
        "ao.history('h', {$1})"
}

# verdict STATUS DECLARATION CODE
verdict() {
    calls "$2" "$3"
    exits "$1" "$anyorder" run model.lua
}

register='specification = "register"'
verdict 0 "$register" "call(1, 'ok', 'write', {a = 1.5}) call('1', nil, 'read') call(1.0, {a = 1.5}, 'read')"
verdict 1 "$register" "call(1, nil, 'write', 1) call(1, '1', 'read')"
verdict 0 "$register, initial = 'x'" "call(1, true, 'cas', 'x', false) call(1, false, 'read')"
verdict 0 'specification = "set"' "call(1, {}, 'read') call(1, nil, 'add', 'a') call(1, true, 'add', 2) call(1, {2, 'a'}, 'read')"
verdict 1 'specification = "set"' "call(1, nil, 'add', 'a') call(1, {'a', 'a'}, 'read')"
says 'read() -> {"a", "a"}'
verdict 1 'specification = "lock"' "call(1, nil, 'acquire', 'ann') call(1, nil, 'acquire', 'bob')"

account='initial = {balance = 5}, step = function(state, _, amount)
    if amount > state.balance then return state, "short" end
    return {balance = state.balance - amount}, state.balance - amount
end'
verdict 0 "$account" "ao.history_begin('h', 1, 'take', 1) call(1, 2, 'take', 3) call(1, 'short', 'take', 2)"
verdict 1 "$account" "call(1, 2, 'take', 3) call(1, 'short', 'take', 2)"
verdict 1 "$account" "call(1, 2, 'take', 'much')"
says 'attempt to compare'

# The first outcome stands.
verdict 0 "$register" "local id = ao.history_begin('h', 1, 'write', 1) ao.history_refuse(id) ao.history_end(id) call(1, nil, 'read')"

hard="for n = 1, 40 do ao.history_begin('h', 1, 'add', 2 << n) end call(1, 1, 'read')"
verdict 3 'specification = "counter", max_steps = 5000' "$hard"
says 'too hard to check in 5000 steps' 'max_steps in ao.history'
verdict 1 'specification = "counter", max_steps = 5000' "$hard call(2, 1, 'read')"

calls "$register" "ao.maybe('anything') ao.history_begin('h', 1, 'read')"
exits 3 "$anyorder" fuzz model.lua --engine random --seed 1 --runs 500
says 'No operation of the history "h" ever ended'

# mistake DECLARATION CODE MESSAGE
mistake() {
    calls "$1" "$2"
    refused model.lua: "$3"
}

mistake 'specification = "regster"' '' 'did you mean "register"?'
mistake '' '' 'either a specification or a step function'
mistake 'specification = "queue", initial = 1' '' 'a queue starts empty'
mistake "$register" "call(1, nil, 'wrte', 1)" 'did you mean "write"?'
mistake "$register" "call(1, nil, 'read', 1)" "a register's read takes 0 arguments"
mistake "$register" "call(1, nil, 'cas', 1, 2)" 'the result of cas must be true or false'
mistake 'specification = "set"' "call(1, {a = true}, 'read')" 'must be a list of its members'
mistake "$register" "ao.history_end(7)" 'which is no id'
mistake "$register" "ao.history_begin('g', 1, 'read')" 'the history "g" is not declared'
