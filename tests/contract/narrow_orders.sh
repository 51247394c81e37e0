#!/usr/bin/env bash
# Windows of microseconds, cuts between groups and orders across nodes are reached, and shrink to one line.
# shellcheck source=../support/lib.sh
source "$ROOT/tests/support/lib.sh"

model=$ROOT/tests/contract/cluster.lua
# finds SCENARIO PATTERN: by both searches.
finds() {
    local search
    for search in 'fuzz --engine random --seed 1 --runs 50000' 'sweep --strict --runs 1000000'; do
        read -ra words <<<"$search"
        exits 1 "$BIN/anyorder" "${words[0]}" "$model" "${words[@]:1}" --scenario "$1" --json
        [[ "$(json '.failures[0].fault_lines | join(";")')" =~ ^$2$ ]] || fail "$search gave other faults"
        file=$(json '.failures[0].file')
        exits 1 "$BIN/anyorder" replay "$model" "$file" --strict
    done
}

for scenario in commands timer; do finds $scenario 'hold sensor->log Value #1 until log command Rotate #1'; done
same "$(head -n 1 "$file")" 'anyorder 2'
finds halves 'cut N.,N.,N. from (N.,N.,N.|\*) at [^;]*'
exits 0 "$BIN/anyorder" share "$model" "$file"
exits 1 "$BIN/anyorder" replay "$model" "$(cat stdout)" --strict

exits 1 "$BIN/anyorder" sweep "$model" --scenario hops --orders 'Debit, Show'
says 'the balance is fresh'

# Lengths that are given bound the sweep, and it says so.
exits 0 "$BIN/anyorder" sweep "$ROOT/tests/contract/auction.lua" --lags 1ms --json
json_is '[.complete, .exact] | join(" ")' 'true false'
exits 0 "$BIN/anyorder" sweep "$ROOT/tests/contract/auction.lua" --json
json_is '[.complete, .exact] | join(" ")' 'true true'
