#!/usr/bin/env bash
# A stored text that is no Lua literal is read as a string, and a literal keeps its meaning.
# shellcheck source=../lua/lib.sh
source "$ROOT/tests/lua/lib.sh"

handler_model 'local save = ao.store_get("save"); ao.log("read %s <%s>", type(save), type(save) == "table" and save.level or save)'
while IFS='|' read -r status stored message; do
    printf 'anyorder 1\nmodel model rules 1\nstore A save %s\n' "$stored" >stored.order
    exits "$status" "$anyorder" replay model.lua stored.order --trace
    says "$message"
done <<'END'
0|"level=3"|read string <level=3>
0|"3 apples"|read string <3 apples>
0|nil|read string <nil>
0|hex 41ff|read string <A\xff>
0|"\"level=3\""|read string <level=3>
0|"{level=3}"|read table <3>
0|"3"|read number <3>
0|" -2.5 "|read number <-2.5>
0|true|read boolean <true>
0|""|read nil <nil>
2|"{level=3"|needs quotes of its own
2|"\"level"|not a Lua literal
END

printf '%s\n' '{"node": "A", "key": "save", "text": "level=3"}' '{"time": "0s", "node": "A", "type": "Go"}' >day.jsonl
exits 0 "$anyorder" run model.lua --commands day.jsonl --trace
says 'read string <level=3>'
