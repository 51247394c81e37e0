#!/usr/bin/env bash
# C++ models and node code: containers in globals are each node's own, and an escaping exception is a finding.
# shellcheck source=lib.sh
source "$ROOT/tests/support/lib.sh"

exits 1 "$BIN/wallet" fuzz --seed 1 --runs 10000 --json
json_is '.failures[0] | [.kind, .property, .faults] | join(" ")' 'crash std::out_of_range 1'
says 'an exception of type std::out_of_range escaped: map::at'
! has_engine wallet libfuzzer || json_is '.failures[0].source | test("wallet.cpp:[0-9]+$")' true

exits 0 "$BIN/wallet" run --set ordered=1 --trace
says 'cents 0 -> 5' 'journal 1 -> 2'
exits 0 "$BIN/wallet" fuzz --set ordered=1 --seed 1 --runs 2000
# Each run allocates 200 kB, so these would pass the limit on memory if it were not released.
exits 0 "$BIN/wallet" fuzz --set ordered=1 --seed 1 --runs 50000 --engine random
