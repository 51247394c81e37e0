#!/usr/bin/env bash
# Each deep bug's seed fails with the bug and passes without it. The default search finds the named ones, and the
# finding is that bug, about as short as the seed, and shrunk to the end. Usage: deep_bugs.sh MODELS BUGS, as patterns.
# shellcheck source=lib.sh
source "$ROOT/tests/support/lib.sh"
# shellcheck source=deep_bugs.sh
source "$ROOT/tests/support/deep_bugs.sh"

failure='.failures[0] | [.kind, .property] | join(" ")'
[[ "$1" != *vault* ]] || build_services
searched=0
while read -r _ model bug; do
    seed=$ROOT/corpus/$model/regressions/$bug.order
    deep_tool "$model" replay
    replay=("${tool[@]}")
    exits 0 "${replay[@]}" "$seed"
    exits 1 "${replay[@]}" "$seed" --set "bug=$bug" --strict --json
    planted=$(json "$failure") fewest=$(json '.failures[0].faults')
    [[ "$bug" =~ ^($2)$ ]] || continue

    deep_search "$model" "$bug"
    exits 1 "${tool[@]}" --seed 1 --runs 2000000 --json
    json_is "$failure" "$planted"
    json_is ".failures[0].faults <= $fewest + 1" true
    found=$(json '.failures[0].file')
    exits 0 "${replay[@]}" "$found" --set bug=
    ((searched++)) && continue
    deep_tool "$model" shrink
    cp "$found" first.order
    exits 1 "${tool[@]}" first.order --json
    exits 0 diff first.order "$(json '.failures[0].file')"
done < <(deep_bugs | grep -E "^[^ ]+ ($1) ")
((searched)) || fail "no bug was searched for"
