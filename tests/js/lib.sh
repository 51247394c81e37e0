# shellcheck shell=bash
# What the JavaScript tests share.
# shellcheck source=../support/lib.sh
source "$ROOT/tests/support/lib.sh"

PATH=$BIN:$PATH
export HERE=$ROOT/tests/js

# node_model CODE [SETUP] [KEYS]: writes model.js, in which the node A runs CODE, on line 3, as its function.
node_model() {
    cat >model.js <<END
import * as ao from "anyorder";
function node() {
$1
}
function setup() { ao.addNode("A", node); ${2:-} }
export default {name: "model", setup, ${3:-}};
END
}

# handler_model CODE [SETUP] [KEYS]: the same, where CODE handles a command.
handler_model() {
    node_model "ao.on('Go', async () => { $1 });" "ao.command('A', 'Go', 0); ${2:-}" "${3:-}"
}

# kit_model SETTINGS [CODE]: writes model.js with the reducer kit. CODE stands on line 2, and SETTINGS on line 3.
kit_model() {
    cat >model.js <<END
import * as ao from "anyorder"; import {reducerModel} from "anyorder/reducer";
${2:-}
export default reducerModel({name: "model", $1});
END
}

# refused TEXT...: running model.js is bad input, and the message has each text.
refused() {
    exits 2 anyorder run model.js
    says "$@"
}

# found MODEL [FLAG...]: a seeded search finds one failure, and leaves its JSON.
found() {
    exits 1 anyorder fuzz "$@" --engine random --seed 1 --runs 5000 --json
    json_is '.failures | length' 1
}

# quiet MODEL RUNS [FLAG...]
quiet() {
    exits 0 anyorder fuzz "$1" --engine random --seed 1 --runs "${@:2}" --json
}

# What the last run printed, if it had --trace and --json.
printed() {
    json '.results[0].trace[] | select(.kind == "log") | .text | ltrimstr("log: ")'
}
