#!/usr/bin/env bash
# The Lua models: the slowest of five searches for each bug, and 200,000 runs of the mended code. Then the
# shrinking of a finding that needs twelve faults.
# shellcheck source=../bench/bench.sh
source "$ROOT/tests/bench/bench.sh"

# measure MODEL
measure() {
    for bug in $(planted "$1"); do
        for seed in 1 2 3 4 5; do
            exits 1 tool "$1" fuzz --set "bug=$bug" --seed "$seed" --time 30 --json
            json '{seconds, shrinking: .failures[0].shrink_seconds, faults: .failures[0].faults}'
        done
    done >findings.json
    exits 0 tool "$1" fuzz --engine random --seed 1 --runs 200000 --json
    row "$1" "$(planted "$1" | wc -l)" "$(calculate "$(jq -s 'map(.seconds) | max' findings.json)")" \
        "$(calculate "$(jq -s 'map(.shrinking) | max' findings.json)")" "$(jq -s 'map(.faults) | max' findings.json)" \
        "$(json .verdict)" "$(calculate "$(json '.runs / .seconds')")"
}

heading Model Bugs 'Most seconds to find' 'To shrink' 'Most faults left' 'Mended, 200,000 runs' 'Runs a second'
{
    echo lua-table
    basename -s .lua "$ROOT"/model/recipes/*.lua
} | on_each_core measure

# Twelve of the faults are needed, so each pass of the shrinker searches in vain.
cp -r "$ROOT/model/lua-table" table
cp "$ROOT/tests/bench/repeats.lua" table
{
    printf 'anyorder 1\nmodel lua-table rules 1\n'
    for number in $(seq 14); do echo "duplicate sender->counter Count #$number after $((number * 37))ms"; done
} >repeats.order
exits 1 "$BIN/anyorder" shrink table/repeats.lua repeats.order --json
echo
heading Model 'Faults found' 'After shrinking' Runs 'Seconds to shrink'
row 'lua-table with a counter' "$(json '.failures[0].found_faults')" "$(json '.failures[0].faults')" "$(json .runs)" \
    "$(calculate "$(json '.failures[0].shrink_seconds')")"
