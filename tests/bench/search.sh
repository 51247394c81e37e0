#!/usr/bin/env bash
# Mean CPU seconds to each bug, for the default engine and the baseline. HALVES may name one half, and WAYS other engines.
# shellcheck source=../bench/bench.sh
source "$ROOT/tests/bench/bench.sh"

read -ra ways <<<"uniform ${WAYS:-mixed}"
enough_finds=40
most_us=40000000
build_services

now_us() {
    echo "${EPOCHREALTIME/./}"
}

# Prints the microseconds from the command's start to its confirmed failure, and 1 if there was one. All of its
# processes share one core. Shrinking is not what is measured, so it is interrupted.
search_once() {
    local start found=0
    start=$(now_us)
    "$@" >stdout 2>progress &
    {
        ! grep -qm 1 '^shrinking' || found=1
        echo "$(($(now_us) - start)) $found"
        kill -TERM $! 2>/dev/null || true
        cat >stderr
    } <progress
    wait $! || (($? != 2)) || fail "the search ended badly: $*"
    rm -rf findings
}

# measure WAY HALF MODEL BUG: searches with one seed after another. The time of one that misses counts too.
measure() {
    local flags=(--engine "$1") spent_us=0 finds=0 seed=0 took_us found
    [[ "$1" != uniform ]] || flags=(--engine random --strategy uniform)
    deep_search "$3" "$4"
    mkfifo progress
    while ((finds < enough_finds && spent_us < most_us)); do
        ((++seed))
        read -r took_us found < <(search_once "${tool[@]}" "${flags[@]}" --seed "$seed" --time $(((most_us - spent_us) / 1000000 + 1)))
        wait $!
        ((spent_us += took_us, finds += found, 1))
    done
    jq -nc --arg way "$1" --arg half "$2" --arg bug "$3 \`$4\`" "{\$way, \$half, \$bug, finds: $finds, seconds: ($spent_us / 1e6 / ([$finds, 1] | max))}"
}

{
    deep_bugs
    for scenario in network slow-disk; do echo "tuned raft $scenario"; done
    for bug in $(planted mahjong); do echo "tuned mahjong $bug"; done
} | grep -E "^(${HALVES:-tuned|held-out}) " | while read -r bug; do printf "%s $bug\n" "${ways[@]}"; done |
    on_each_core measure >results

jq -rs -f "$ROOT/tests/bench/search.jq" results
