#!/usr/bin/env bash
# The model is the first operand that is a Lua file, and never a flag's value.
# shellcheck source=../lua/lib.sh
source "$ROOT/tests/lua/lib.sh"

handler_model 'ao.assert(ao.option_text("script") == "x.lua", "the option arrives")' '' 'options = {{name = "script"}}'
exits 0 "$anyorder" run --set script=x.lua model.lua
exits 0 "$anyorder" run --set=script=x.lua --trace model.lua
exits 0 "$anyorder" run model.lua --set script=x.lua
exits 0 "$anyorder" run --out found.lua --set script=x.lua -- model.lua
exits 2 "$anyorder" run --set script=model.lua
says 'a Lua or JavaScript file are needed'
