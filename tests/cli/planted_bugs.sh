#!/usr/bin/env bash
# An engine finds each planted mahjong bug, and the finding is that bug: it fails as the committed seed does, with as
# few faults, and passes once the bug is mended.
# shellcheck source=lib.sh
source "$ROOT/tests/support/lib.sh"

engine=$1
has_engine mahjong "$engine" || skip "$engine is not built"
mahjong=$BIN/mahjong
failure='.failures[0] | [.kind, .property] | join(" ")'

exits 0 "$mahjong" list --json
bugs=$(json '.options[0].choices[].name | select(. != "heavenly-hand")')
# The guided engines are slower, and share everything but the search with the random one.
[[ "$engine" == random ]] || bugs='two-channels dedupe-in-memory refund-twice retry-never-resumes score-mismatch'

for bug in $bugs; do
    seed=$ROOT/corpus/mahjong/regressions/$bug.order
    exits 0 "$mahjong" replay "$seed" --strict
    exits 1 "$mahjong" replay "$seed" --set "bug=$bug" --json
    fewest=$(json '.failures[0].faults')
    planted=$(json "$failure")

    exits 1 "$mahjong" fuzz --set "bug=$bug" --engine "$engine" --seed 1 --runs 1000000 --json
    json_is "$failure" "$planted"
    found=$(json '.failures[0].file')
    [[ "$engine" != random ]] || json_is ".failures[0].faults <= $fewest" true
    exits 1 "$mahjong" replay "$found" --strict --json
    json_is "$failure" "$planted"
    json_is .stale false
    exits 0 "$mahjong" replay "$found" --set bug=
done

[[ "$engine" == random ]] || exit 0
exits 0 "$mahjong" fuzz --engine random --seed 1 --runs 50000 --require-reached --json
json_is '[.faults_fired[], .tokens_applied[], .scenarios[]] | length == 21 and min > 0' true
exits 1 "$mahjong" fuzz --engine random --seed 1 --runs 50000 --require-reached --set bug=heavenly-hand --json
json_is '[.failures[] | .kind, .property] | join(" ")' 'unreached the dealer wins with a heavenly hand'
