#!/usr/bin/env bash
# --break stops at a step's first Lua line, and takes commands from the standard input.
# shellcheck source=../lua/lib.sh
source "$ROOT/tests/lua/lib.sh"

# debug STEP COMMAND...
debug() {
    exits 0 "$anyorder" run till.lua --break "$1" < <(printf '%s\n' "${@:2}")
}

stops() {
    same "$(sed -n 's/^> #0 .*till.lua://p' stdout | xargs)" "$1"
}

cp "$ROOT/tests/lua_host/till.lua" .
debug 1 continue
says 'Stopped in till' 'local worker = coroutine.wrap' 'local sale = {amount = 50}' 'upvalue books = {answers = {...}}'
stops 14

debug 1 'until 7' 'print fee * 2, amount' backtrace up 'p sale' up up down list finish quit
says 'local fee = 5' '10, 50' '#2 (function of line 13) till.lua:20, which resumed' 'the outermost frame' '>   15 '
grep -qx '{amount = 50}' stdout || fail "print did not see the caller's upvalue"
never_says 'The step has ended'

debug 1 'until 15' step step step step step
stops '14 15 6 7 8 16 21'
debug 1 'until 15' next next next
stops '14 15 16 21'
says 'The step has ended'
debug 1 'until 6' finish
stops '14 6 16'

# Into a coroutine that has waited; and a timeout, whose handler is built in.
debug 'bank->till Paid #1' step step
stops '23 16 17'
says 'local answer = "yes"'
printf 'anyorder 1\nmodel till rules 1\nlag bank->till Paid #1 by 2s\n' >late.order
exits 1 "$anyorder" replay till.lua late.order --break 'till timer WaitOver #1' <<<next
stops '16 17'
says 'local answer = nil'

# A slip does not end the session.
debug 1 prnt print 'print 1 +' 'print nothing.here' 'print ao.commit()' 'p ao.nwo()' \
    'until x' 'step 2' '' help 'print ao.now()'
says 'did you mean "print"' 'needs an expression' 'error: print:1:' "global 'nothing'" 'belongs in a handler' 'needs the number' \
    'did you mean "now"' 'takes nothing' 'across coroutines'
grep -qx 0 stdout || fail "the session ended early"
exits 0 "$anyorder" run till.lua --break 1 --json </dev/null
json_is .verdict pass
exits 2 "$anyorder" run till.lua --break 99
says 'no handler runs'

node_model 'local loop = {1, 2, [5] = true, ["a b"] = print}; loop.self = loop; ao.on("Go", function() return loop end); ao.on("Idle", type)' \
    'ao.command("A", "Go", 0); ao.command("A", "Idle", 1)'
exits 0 "$anyorder" run model.lua --break 1 </dev/null
says 'loop = {1, 2, ["a b"] = function, [5] = true, self = {...}}'
exits 0 "$anyorder" run model.lua --break 2 </dev/null
says 'ran no line'

# A node that is not Lua's gets gdb.
node_model '' 'ao.add_database("db", "CREATE TABLE t (n)"); ao.add_node("B", function()
    ao.on("Go", function() ao.sql_send("db", "Ask", "SELECT 1") end); ao.on("*", type) end); ao.command("B", "Go", 0)'
"$anyorder" run model.lua >/dev/null 2>&1 || exit 0 # there is no database in this build
exits 0 "$anyorder" run model.lua --break 2 <<<quit
says 'Temporary breakpoint 1, '
