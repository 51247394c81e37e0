#!/usr/bin/env bash
# With no horizon, faults last as long as the work and the longest bound. A stated one is kept.
# shellcheck source=../support/lib.sh
source "$ROOT/tests/support/lib.sh"

search() { exits "$1" "$BIN/anyorder" fuzz "$ROOT/tests/contract/auction.lua" --engine random --seed 1 --runs 3000 --json "${@:2}"; }

search 0
json_is '.contracts[0] | "\(.horizon_us) \(.stated_horizon_us)"' '10000000 null'
search 0 --set round_s=400 --strict
json_is '.contracts[0].horizon_us' 810000000

search 1 --set bug=repeat --set round_s=400
json_is '.failures[0].fault_lines[0] | startswith("duplicate house->escrow Release #1")' true
exits 1 "$BIN/anyorder" replay "$ROOT/tests/contract/auction.lua" "$(json '.failures[0].file')" --strict
exits 1 "$BIN/anyorder" sweep "$ROOT/tests/contract/auction.lua" --set bug=repeat --set round_s=400

# A world that never goes idle.
search 1 --set bug=repeat --set round_s=50 --set ticks=1000
search 0 --set ticks=1000 --strict
json_is '.contracts[0].horizon_us' 10000000

search 0 --set bug=slow
search 1 --set bug=slow --set max_delay=300
search 1 --set bug=slow --set max_outage=300
search 0 --set bug=slow --set max_delay=150 --strict

search 0 --set bug=repeat --set round_s=400 --set horizon=20
json_is '.contracts[0].horizon_us' 20000000
search 3 --set open_s=30 --set horizon=20
json_is '.contracts[0].horizon_us' 20000000
