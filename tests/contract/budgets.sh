#!/usr/bin/env bash
# A budget of 0 is none, and every lost message counts.
# shellcheck source=../support/lib.sh
source "$ROOT/tests/support/lib.sh"

model=$ROOT/tests/contract/relay.lua
search() { exits "$1" "$BIN/anyorder" fuzz "$model" --scenario plain --engine random --seed 1 --runs 5000 --json "${@:2}"; }

search 1 --set max_crashes=0
search 0 --set max_drops=0 --set max_crashes=0
json_is '.faults_fired | [.drop, .crash] | map(. // 0) | add' 0
json_is '.contracts[0] | [.max_drops, .max_crashes] | add' 0

# N notices bear N - 1 losses, however they are lost.
for tries in 1 2 3; do
    search 0 --set tries=$tries --set max_drops=$((tries - 1))
    json_is '.faults_fired.crash > 0' true
    search 1 --set tries=$tries --set max_drops=$tries
done
exits 0 "$BIN/anyorder" sweep "$model" --scenario plain --faults 2 --set tries=2 --set max_drops=1 --strict

search 0 --set tries=3 --set max_drops=1 --set max_delay_us=0
json_is '.faults_fired | [.lag, .hold] | map(. // 0) | add' 0
