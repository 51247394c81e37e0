#!/usr/bin/env bash
# --stacks gives the Lua frames of each effect, through the coroutines that resumed one another.
# shellcheck source=../lua/lib.sh
source "$ROOT/tests/lua/lib.sh"

# stack_of TEXT: the frames below the first line that has it, with "|" between.
stack_of() {
    awk -v text="$1" 'found && $1 != "in" { exit } found { sub(/^ *in /, ""); print } index($0, text) { found = 1 }' stdout |
        paste -sd '|'
}

cp "$ROOT/tests/lua_host/till.lua" .
resumed=', which resumed the coroutine above'
exits 0 "$anyorder" run till.lua --stacks
same "$(stack_of 'sends Pay')" "pay till.lua:7|(function of line 14) till.lua:15|(function of line 13) till.lua:20$resumed"
same "$(stack_of commits)" "(function of line 14) till.lua:18|(function of line 22) till.lua:23$resumed"
never_says anyorder.waiting
exits 0 "$anyorder" run till.lua --trace
never_says ' in pay '

handler_model 'local function dive(n) if n > 0 then dive(n - 1) end ao.commit() end dive(100)'
exits 0 "$anyorder" run model.lua --stacks
same "$(stack_of commits | tr '|' '\n' | uniq -c | xargs)" '48 dive model.lua:3 1 ...'

# A coroutine as an argument is not one that was resumed, and a name stays on its line.
handler_model 'local t = {["a\27\nb"] = function() print(coroutine.running()) end}; t["a\27\nb"]()'
exits 0 "$anyorder" run model.lua --stacks
same "$(stack_of log:)" 'a\x1b model.lua:3|(function of line 3) model.lua:3'
