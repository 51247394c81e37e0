#!/usr/bin/env bash
# JavaScript: the examples' bugs, their mends, the speed of a small model, and one race beside fast-check's scheduler.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp -r "$ROOT"/model/{garden,cart,webhook,shop} "$ROOT"/tests/bench/race* .
PATH=$BIN:$PATH

# Prints the JSON of a search with the seconds that the whole command took, shrinking included.
search() {
    local start=$EPOCHREALTIME
    anyorder fuzz "$@" --json 2>/dev/null >result.json || true
    jq -c --argjson whole "$(awk "BEGIN {print $EPOCHREALTIME - $start}")" '. + {whole: $whole}' result.json
}

bugs() {
    printf '%s\n' '| Bug | Found, of 5 | Most runs | Most seconds, with shrinking | Most faults left | Most commands left |' '|---|---|---|---|---|---|'
    for bug in garden/garden.js:{hidden-variable,clock-in-rule,career-twice,save-forgets} cart/model.js:late-answer webhook/model.ts:race; do
        for seed in 1 2 3 4 5; do search "${bug%:*}" --set "bug=${bug#*:}" --seed $seed; done |
            jq -sr --arg bug "${bug%%/*} \`${bug#*:}\`" '"| \($bug) | \(map(select(.verdict == "fail")) | length) | \(map(.runs) | max) | \(map(.whole) | max * 10 | round / 10) | \(map(.failures[0].faults) | max) | \(map(.failures[0].commands) | max) |"'
    done
}

mends() {
    printf '%s\n' '| Mended, 200,000 runs | Verdict | Runs a second, two jobs |' '|---|---|---|'
    for model in garden/garden.js cart/model.js cart/reducer.js webhook/model.ts; do
        search $model --engine random --seed 1 --runs 200000 --jobs 2 --strict | jq -r --arg model $model '"| \($model) | \(.verdict) | \(.runs / .seconds | round) |"'
    done
}

speed() {
    sed -i 's/allow: "duplicate"/allow: "nothing"/' shop/shop.js
    printf '%s\n' '| The shop, with no duplicates | Runs a second |' '|---|---|'
    for engine in random libfuzzer; do
        search shop/shop.js --engine $engine --seed 1 --time 5 | jq -r --arg engine $engine '"| \($engine) | \(.runs / .seconds | round) |"'
    done
}

race() {
    npm install --silent --no-audit --no-fund --prefix . fast-check@3 >&2
    # shellcheck disable=SC2016 # jq's own variable
    local row='def median: sort[length / 2 | floor]; "| \($name) | \(map(.runs) | median) | \(map(.seconds) | median * 1000 | round) | \(map(.whole) | median * 1000 | round) | \(map(.calls) | max) | \(map(.steps) | max) |"'
    printf '%s\n' '| One race, medians of 21 | Runs to the bug | ms to it | ms for the whole command | Most calls left | Most lines of schedule |' '|---|---|---|---|---|---|'
    for engine in libfuzzer random; do
        for seed in {1..21}; do search race_model.js --engine $engine --seed "$seed"; done |
            jq -c '. + {calls: .failures[0].commands, steps: .failures[0].faults}' | jq -sr --arg name "anyorder, $engine" "$row"
    done
    for seed in {1..21}; do
        start=$EPOCHREALTIME
        node race_fast_check.mjs "$seed" >result.json
        jq -c --argjson whole "$(awk "BEGIN {print $EPOCHREALTIME - $start}")" '. + {whole: $whole}' result.json
    done | jq -sr --arg name 'fast-check' "$row"
}

(($#)) || set -- bugs speed race mends
for table in "$@"; do "$table" && echo; done
