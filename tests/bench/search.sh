#!/usr/bin/env bash
# Median runs and seconds to each bug, for each way to search. A search that misses counts as the slowest.
# shellcheck source=../bench/bench.sh
source "$ROOT/tests/bench/bench.sh"

declare -A seeds=([uniform]=101 [libfuzzer]=101 [random]=21 [afl]=5 [stock]=5)
declare -A most_runs=([mahjong]=20000 [protocols]=300000 [raft]=100000)
most_seconds=20
ways=(uniform libfuzzer random afl stock)
for model in "${!most_runs[@]}"; do stand_in "$model" "$model-stock" >/dev/null; done
stock=$scratch

# Shrinking is not what is measured, so it is interrupted.
search_once() {
    "$@" --json >stdout 2>progress &
    {
        ! grep -qm 1 '^shrinking' || kill -TERM $! 2>/dev/null || true
        cat >stderr
    } <progress
    wait $! || (($? == 1)) || fail "the search ended badly: $*"
    json '{found: (.failures != []), runs, seconds}'
}

# measure WAY MODEL NAME FLAG...
measure() {
    local way=$1 model=$2 tool=$BIN/$2 flags=(--engine "$1") misses=0
    [[ "$way" != uniform ]] || flags=(--engine random --strategy uniform)
    [[ "$way" != stock ]] || { tool=$stock/$model-stock/$model && flags=(--engine libfuzzer); }
    mkfifo progress
    for ((seed = 1; seed <= seeds[$way] && 2 * misses < seeds[$way]; seed++)); do
        search_once "$tool" fuzz "${flags[@]}" "${@:4}" --seed "$seed" --runs "${most_runs[$model]}" --time $most_seconds >>searches
        [[ "$(json '.failures | length')" != 0 ]] || ((++misses))
        rm -rf findings
    done
    jq -sc --arg way "$way" --arg model "$model" --arg name "$3" --argjson seeds "${seeds[$way]}" '
        def median(f): map(select(.found) | f) | sort | .[$seeds / 2 | floor];
        {$way, $model, $name, runs: median(.runs), seconds: median(.seconds), slowest: (map(.seconds) | max),
         misses: (map(select(.found | not)) | length), least_missed: (map(select(.found | not).runs) | min)}' searches
}

for way in "${ways[@]}"; do
    for bug in $(planted protocols); do
        echo "$way protocols $bug --scenario $(scenario_of protocols "$bug") --set bug=$bug"
    done
    for scenario in network slow-disk; do echo "$way raft $scenario --scenario $scenario"; done
    for bug in $(planted mahjong); do echo "$way mahjong $bug --set bug=$bug"; done
done | on_each_core measure >results

heading Bug 'Uniform (baseline)' 'libfuzzer (default)' random afl 'libfuzzer, stock mutator'
jq -rs -f "$ROOT/tests/bench/search.jq" results
