#!/usr/bin/env bash
# The corpus and 1,000 seeded byte strings give the verdicts, digests and faults that the first release gave.
# shellcheck source=../support/lib.sh
source "$ROOT/tests/support/lib.sh"
# shellcheck source=../record/record.sh
source "$ROOT/tests/record/record.sh"

[[ -x "$(tool_of "$1")" ]] || skip "$1 is not built"
files=()
while read -r name hash; do
    if [[ "$name" == corpus/* && ! -e "$ROOT/$name" ]]; then
        echo "not compared, as it has been removed: $name"
        continue
    fi
    [[ "$name" != corpus/* ]] || files+=("$name")
    echo "$name $hash" >>expected
done <"$ROOT/tests/record/frozen/$1.txt"

record_of "$1" "${files[@]}" >actual
exits 0 diff expected actual
