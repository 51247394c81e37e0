#!/usr/bin/env bash
# For each planted bug whose seed has one or two faults, sweep finds no failure with one fault less.
# shellcheck source=../bench/bench.sh
source "$ROOT/tests/bench/bench.sh"

# confirm MODEL BUG
confirm() {
    local seed=$ROOT/corpus/$1/regressions/$2.order faults
    faults=$(shortest "$1" "$2")
    ((faults == 1 || faults == 2)) || return 0
    exits 1 tool "$1" replay "$seed" --set "bug=$2"
    tool "$1" sweep "$seed" --set "bug=$2" --faults $((faults - 1)) --time 600 --json >stdout 2>stderr || true
    row "$1 \`$2\`" "$faults" "$(json '.schedules | add')" "$(json 'if .complete and .failures == [] then "confirmed" else .verdict end')"
}

heading Bug 'Faults in its seed' 'Schedules with fewer' Minimum
{
    for model in mahjong protocols; do
        for bug in $(planted $model); do echo "$model $bug"; done
    done
    for bug in $(planted lua-table); do echo "lua-table $bug"; done
    for recipe in "$ROOT"/model/recipes/*.lua; do echo "$(basename "$recipe" .lua) on"; done
} | on_each_core confirm
