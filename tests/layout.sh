#!/usr/bin/env bash
# The folders include each other only as the table in docs/architecture.md says, the layers keep their order, and the
# core names no language or model.
# shellcheck source=lib.sh
source "$ROOT/tests/support/lib.sh"

declare -A uses layer
while IFS='|' read -r _ name folder _ used _; do
    folder=${folder//[\` ]/}
    layer[$folder]=${name// /}
    uses[$folder]=${used//[\`,]/}
done < <(grep -E '^\| (Core|Hosts|Parts) \| `' "$ROOT/docs/architecture.md")

# may_use FOLDER FOLDER
may_use() {
    local used
    [[ "$1" != "$2" ]] || return 0
    for used in ${uses[$1]}; do
        ! may_use "harness/$used" "$2" || return 0
    done
    return 1
}

# Sets `owner` to the folder of the table that holds a path.
find_owner() {
    owner=$1
    while [[ "$owner" == */* && ! -v "layer[$owner]" ]]; do owner=${owner%/*}; done
    [[ -v "layer[$owner]" ]] || fail "the table lacks the folder of $1"
}

for folder in "${!uses[@]}"; do
    for used in ${uses[$folder]}; do
        same "${layer[harness/$used]}" "${layer[$folder]}" # across layers there are only the public headers
    done
done

cd "$ROOT"
while IFS=: read -r file header; do
    find_owner "$file"
    user=$owner
    for start in "${file%/*}" "$user" harness harness/hosts; do
        [[ -f "$start/$header" ]] || continue
        path=$start/$header
        [[ "$header" != *..* ]] || path=$(realpath --relative-to=. "$path")
        find_owner "$path"
        may_use "$user" "$owner" || fail "$file uses $owner"
        break
    done
done < <(grep -rE '^#include "' --include='*.[ch]' --exclude-dir=include harness fuzz model | sed -E 's|:#include "([^"]*)".*|:\1|')
may_use harness/cli harness/base || fail "the table was not read"
! may_use harness/sim harness/check || fail "the table allows everything"

for folder in "${!layer[@]}"; do
    [[ "${layer[$folder]}" != Core ]] || ! grep -rniwE 'lua|hosts/[a-z]+' "$folder" ||
        fail "the core names a host"
done
! grep -rniwE 'mahjong|raft|paxos|relay|planted' harness fuzz || fail "the harness names a model"
