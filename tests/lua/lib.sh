# shellcheck shell=bash
# What the Lua tests share. Their first argument names the tool.
# shellcheck source=../support/lib.sh
source "$ROOT/tests/support/lib.sh"

anyorder=$BIN/$1
export HERE=$ROOT/tests/lua

# node_model CODE [SETUP] [KEYS]: writes model.lua, in which the node A runs CODE, on line 3, as its function.
node_model() {
    cat >model.lua <<END
local ao = require "anyorder"
local function node()
$1
end
local function setup() ao.add_node("A", node); ${2:-} end
return {name = "model", setup = setup, ${3:-}}
END
}

# handler_model CODE [SETUP] [KEYS]: the same, where CODE handles a command.
handler_model() {
    node_model "ao.on('Go', function() $1 end)" "ao.command('A', 'Go', 0); ${2:-}" "${3:-}"
}

# refused TEXT...: running model.lua is bad input, and the message has each text.
refused() {
    exits 2 "$anyorder" run model.lua
    says "$@"
}
