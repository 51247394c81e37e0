#!/usr/bin/env bash
# The folders include each other only as the table in docs/architecture.md says, and the harness names no model.
# shellcheck source=lib.sh
source "$ROOT/tests/support/lib.sh"

declare -A uses
while IFS='|' read -r _ folders _ used _; do
    for folder in ${folders//[\`,]/}; do uses[$folder]=${used//[\`,]/}; done
done < <(grep -E '^\| .(harness/|fuzz.|model.)' "$ROOT/docs/architecture.md")

# may_use FOLDER PART
may_use() {
    local part
    [[ "$1" != "harness/$2" ]] || return 0
    for part in ${uses[$1]}; do
        ! may_use "harness/$part" "$2" || return 0
    done
    return 1
}

for folder in "$ROOT"/harness/*/ "$ROOT"/{fuzz,model}/; do
    folder=${folder#"$ROOT/"}
    folder=${folder%/}
    [[ "$folder" != harness/cmake ]] || continue
    [[ -v "uses[$folder]" ]] || fail "the table lacks $folder"
    while IFS=: read -r file part; do
        [[ ! -d "$ROOT/harness/$part" ]] || may_use "$folder" "$part" || fail "$file uses $part"
    done < <(grep -rE '^#include "' "$ROOT/$folder" | sed -nE 's|:#include "(\.\./)*(harness/)?([a-z]+)/.*|:\3|p')
done
may_use harness/cli base || fail "the table was not read"
! may_use harness/sim check || fail "the table allows everything"

! grep -rniwE 'mahjong|raft|paxos|relay|planted' "$ROOT/harness" "$ROOT/fuzz" || fail "the harness names a model"
