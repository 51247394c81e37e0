#!/usr/bin/env bash
# The cost of an event when one thing is ten times as large.
# shellcheck source=../bench/bench.sh
source "$ROOT/tests/bench/bench.sh"

nanoseconds() {
    calculate "1e9 / $(rate deliveries "$BIN/scale" fuzz --engine random --seed 1 --time 3 --set "$1=$2" "${@:3}")"
}

# compare WHAT OPTION SMALL [FLAG...]
compare() {
    local small large
    small=$(nanoseconds "${@:2}")
    large=$(nanoseconds "$2" $(($3 * 10)) "${@:4}")
    row "$1" "$3 to $(($3 * 10))" "$small" "$large" "$(calculate "$large / $small")"
}

heading 'Ten times the' 'From' 'ns an event, before' 'After' 'Ratio'
compare nodes nodes 10
compare nodes nodes 100
compare 'messages in flight' chains 10 --set hops=100
compare 'messages in flight' chains 100 --set hops=100
compare 'hops in a chain' hops 1000
compare timers timers 100 --set nodes=2
compare timers timers 1000 --set nodes=2
compare tokens tokens 1000
compare 'store keys' keys 1000
