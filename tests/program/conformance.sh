#!/usr/bin/env bash
# Usage: conformance.sh [NAME]
# Each program prints the same on Linux as in the simulation, plain and sanitized. Together they use every simulated call.
# shellcheck source=../program/lib.sh
source "$ROOT/tests/program/lib.sh"

# The simulation's user is not root.
as_user=()
((EUID)) || as_user=(setpriv --reuid 1000 --regid 1000 --clear-groups)
chmod 755 .


compare() {
    local source=$1 name=${1##*/} compiler=anyorder-cc tool
    name=${name%.*}
    [[ "$source" == *.c ]] || compiler="anyorder-c++ -std=c++17"
    # shellcheck disable=SC2086
    exits 0 $compiler -w -fno-builtin "$source" -o "$name"
    mkdir -m 777 "in-$name"
    (cd "in-$name" && umask 022 && "${as_user[@]}" "../$name" </dev/null >"../$name.native") || fail "$name fails natively"
    [[ -s "$name.native" ]] || fail "$name prints nothing"
    for tool in plain anyorder; do
        exits 0 "$tool" run "$ROOT/tests/program/conformance/model.lua" --set "program=$PWD/$name.node" --trace --json
        printed | diff "$name.native" - >&2 || differing+=("$name")
    done
}

differing=()
for source in "$here/conformance/${1:-}"*.c*; do compare "$source"; done
((!${#differing[@]})) || { : >stdout 2>stderr && fail "these differ from Linux (<): ${differing[*]}"; }
[[ -z "${1:-}" ]] || exit 0

exits 0 "$BIN/anyorder" doctor --json
{
    nm -D --undefined-only --without-symbol-versions ./*.node | awk '{ print $2 }'
    grep -ohE '(NAMED|INT)\([^"]*"[a-zA-Z0-9_]+"' "$ROOT"/tests/program/conformance/*.c | sed -E 's/.*"(.*)"/\1/'
} | sort -u >used
# Sanitized builds call the rest.
same "$(json '.simulated[]' | grep -vE '^__(asan|ubsan|sanitizer)_' | sort | comm -23 - used | xargs)" ""
