#!/usr/bin/env bash
# A program's own coverage guides libFuzzer and AFL++ to what blind search does not reach.
# shellcheck source=../program/lib.sh
source "$ROOT/tests/program/lib.sh"

is_sanitized || skip "it needs clang"
build guidance -O0
exits 0 anyorder fuzz guidance.lua --engine random --seed 1 --runs 100000
for engine in libfuzzer afl; do
    has_engine anyorder-native $engine || continue
    exits 1 anyorder fuzz guidance.lua --engine $engine --seed 1 --runs 100000 --out $engine --json
    json_is '.failures[0] | "\(.property) \(.faults)"' 'ABRT 4'
done
