#!/usr/bin/env bash
# Each protocol's seed fails as its README says when the bug is on, and the mended protocols raise no alarm.
# shellcheck source=lib.sh
source "$ROOT/tests/support/lib.sh"

protocols=$BIN/protocols

exits 0 "$protocols" list --json
scenarios=$(json '.scenarios | length')
bugs=$(json '.options[0].choices[].name')
same "$(wc -w <<<"$bugs")" "$scenarios"

for bug in $bugs; do
    seed=$ROOT/corpus/protocols/regressions/$bug.order
    exits 0 "$protocols" replay "$seed" --json
    exits 1 "$protocols" replay "$seed" --set "bug=$bug" --strict --json
    json_is .stale false
    row=$(json ".failures[0] | \"^| .\(.scenario). | .$bug. | .* | .\(.kind).: \(.property) |$\"")
    exits 0 grep -e "$row" "$ROOT/model/protocols/README.md"
done

exits 0 "$protocols" fuzz --engine random --seed 1 --runs 100000 --json
json_is '[.scenarios[] | select(. > 0)] | length' "$scenarios"
json_is '[.faults_fired | .lag, .drop, .duplicate, .crash, .cut] | min > 0' true
