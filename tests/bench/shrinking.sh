#!/usr/bin/env bash
# How often, and how fast, 20 findings of each planted bug shrink to no more faults than the bug's seed has.
# shellcheck source=../bench/bench.sh
source "$ROOT/tests/bench/bench.sh"

# shrink_findings MODEL BUG FLAG...
shrink_findings() {
    for seed in $(seq 20); do
        exits 1 "$BIN/$1" fuzz --engine random --seed "$seed" --runs 10000000 --set "bug=$2" "${@:3}" --json
        json ".failures[0] + {model: \"$1\", bug: \"$2\", shortest: $(shortest "$1" "$2")}"
    done
}

{
    for bug in $(planted mahjong); do echo "mahjong $bug"; done
    for bug in $(planted protocols); do echo "protocols $bug --scenario $(scenario_of protocols "$bug")"; done
} | on_each_core shrink_findings >findings

heading Bugs Findings 'Median faults found' 'After shrinking' 'At the shortest' 'Median seconds'
jq -rs 'def median(f): map(f) | sort | .[length / 2 | floor];
    def share: map(select(.faults <= .shortest)) | length;
    def line(name): "| \(name) | \(length) | \(median(.found_faults)) | \(median(.faults)) | \(share) | \(median(.shrink_seconds) * 100 | round / 100) |";
    group_by(.model)[] | line("all of \(.[0].model)"), (group_by(.bug)[] | select(share < length) | line("`\(.[0].bug)`"))' findings
