#!/usr/bin/env bash
# How often, and how fast, findings of each planted bug shrink to the fewest faults known, and whether that is the end.
# shellcheck source=../bench/bench.sh
source "$ROOT/tests/bench/bench.sh"

build_services

# shrink_findings HALF MODEL BUG
shrink_findings() {
    local file is_stable
    for seed in $(seq "3"); do
        deep_search "$2" "$3"
        "${tool[@]}" --seed "$seed" --time 60 --json >found 2>stderr || true
        file=$(jq -r '.failures[0].file // empty' found)
        [[ -n "$file" ]] || continue
        cp "$file" again.order
        deep_tool "$2" shrink
        "${tool[@]}" again.order --json >stdout 2>stderr || true
        is_stable=$(jq --slurpfile found found '.failures[0].fault_lines == $found[0].failures[0].fault_lines' stdout)
        jq -c --arg set "$1" --arg bug "$2 \`$3\`" \
            ".failures[0] | {\$set, \$bug, found_faults, faults, shrink_seconds, is_stable: $is_stable, shortest: $(shortest "$2" "$3")}" found
        rm -rf findings
    done
}

{
    deep_bugs
    for bug in $(planted mahjong); do echo "mahjong mahjong $bug"; done
} | on_each_core shrink_findings >findings

heading Bugs Findings 'Median faults found' 'At the fewest' 'Most, over the fewest' 'Median seconds' 'Most seconds' 'Changed by shrinking again'
jq -rs 'def median(f): map(f) | sort | .[length / 2 | floor];
    def hundredths: . * 100 | round / 100;
    def share: map(select(.faults <= .shortest)) | length;
    def line(name): [name, length, median(.found_faults), share, (max_by(.faults / ([.shortest, 1] | max)) | "\(.faults) for \(.shortest)"),
        (median(.shrink_seconds) | hundredths), (map(.shrink_seconds) | max | hundredths), (map(select(.is_stable | not)) | length)]
        | "| \(map(tostring) | join(" | ")) |";
    [group_by(.bug)[] | (map(.faults, .shortest) | min) as $fewest | .[] + {shortest: $fewest}]
    | (group_by(.set)[] | line(.[0].set)), (group_by(.bug)[] | select(share < length) | line(.[0].bug))' findings
