#!/usr/bin/env bash
# Relay against the bare loop: the median of five turns, each of which measures all three.
# shellcheck source=../bench/bench.sh
source "$ROOT/tests/bench/bench.sh"

for seed in 1 2 3 4 5; do
    taskset -c 0 "$BIN/relay-bare-loop" >>bare
    rate deliveries "$BIN/relay" fuzz --engine random --seed "$seed" --runs 300000 >>c
    faults=$(json '([.faults_fired[]] | add) / .runs')
    rate deliveries "$BIN/anyorder" fuzz "$ROOT/model/relay/relay.lua" --engine random --seed "$seed" --runs 15000 >>lua
done
bare=$(median <bare)
heading Relay 'Million deliveries a CPU second' 'Of the bare loop'
row 'bare loop' "$(calculate "$bare / 1e6")" ''
row C "$(calculate "$(median <c) / 1e6")" "$(calculate "$(median <c) / $bare * 100")%"
row Lua "$(calculate "$(median <lua) / 1e6")" "1/$(calculate "$bare / $(median <lua)")"
printf '\nA run in C has %s faults on average.\n' "$(calculate "$faults")"
