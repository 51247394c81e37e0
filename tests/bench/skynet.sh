#!/usr/bin/env bash
# skynet: the example's races, 200,000 runs of its mend, and a start from a saved boot beside the boot itself.
# shellcheck source=../bench/bench.sh
source "$ROOT/tests/bench/bench.sh"

model=$ROOT/model/lobby/lobby.lua

# measure BUG
measure() {
    for seed in 1 2 3 4 5; do
        exits 1 "$BIN/anyorder" fuzz "$model" --set "bug=$1" --seed "$seed" --json
        json '.failures[0] + {seconds}'
    done >findings.json
    row "\`$1\`" "$(calculate "$(jq -s 'map(.seconds) | max' findings.json)")" \
        "$(calculate "$(jq -s 'map(.shrink_seconds) | max' findings.json)")" "$(jq -s 'map(.faults) | max' findings.json)"
}

races() {
    heading Race 'Most seconds to find' 'To shrink' 'Most faults left'
    printf '%s\n' two-agents seat-sold-twice lost-update gift-before-open | on_each_core measure
}

mend() {
    heading 'Mended, 200,000 runs' 'Runs a second'
    exits 0 "$BIN/anyorder" fuzz "$model" --engine random --seed 1 --runs 200000 --strict --json
    row "$(json .verdict)" "$(calculate "$(json '.runs / .seconds')")"
}

# $SKYNET may name the folder of skynet itself.
boot() {
    cp "$ROOT/model/lobby/game/config" .
    mkdir game
    echo 'local skynet = require "skynet" skynet.start(function() for _ = 1, 30 do skynet.newservice "store" end end)' >game/main.lua
    cp "$ROOT/model/lobby/game/store.lua" game
    cat >many.lua <<END
local ao = require "anyorder"
return {name = "many", options = {{name = "boots"}}, setup = function()
    require "anyorder.skynet".add_process("game", "config", {
        boots = ao.option_text("boots"), environment = {SKYNET = "${SKYNET:-$ROOT/model/lobby/small_skynet}"},
        commands = {Ask = function(skynet) skynet.call(".store", "lua", "get", "key") end}})
    ao.command("game", "Ask", 0)
end}
END
    heading '30 services and one request' 'µs a run that boots' 'From the saved boot' Ratio
    for boots in always once; do
        rates+=("$(rate runs "$BIN/anyorder" fuzz many.lua --set boots=$boots --engine random --seed 1 --time 5)")
    done
    row "$(basename "${SKYNET:-small_skynet}")" "$(calculate "1e6 / ${rates[0]}")" "$(calculate "1e6 / ${rates[1]}")" "$(calculate "${rates[0]} / ${rates[1]}")"
}

(($#)) || set -- races mend boot
for table in "$@"; do "$table" && echo; done
