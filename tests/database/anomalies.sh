#!/usr/bin/env bash
# A search finds each anomaly at the levels at which PostgreSQL has it (classics_test.c asks it), and at no other.
# shellcheck source=../support/lib.sh
source "$ROOT/tests/support/lib.sh"

model=$ROOT/tests/database/anomalies.lua
levels=("read committed" snapshot serializable)

# The exit status of the search at each level.
while read -r anomaly statuses; do
    for at in 0 1 2; do
        exits "${statuses:at:1}" "$BIN/anyorder" fuzz "$model" --scenario "$anomaly" --set "isolation=${levels[at]}" \
            --engine random --seed 1 --runs 1500 --jobs 1 --json
        [[ "${statuses:at:1}" == 0 ]] || json_is '.failures[0] | "\(.property), \(.faults > 0)"' "no anomaly, true"
    done
done <<'END'
dirty-write      000
dirty-read       000
read-skew        100
phantom          100
lost-update      100
write-skew       110
double-insert    110
ids-out-of-order 111
deadlock         111
END

exits 0 "$BIN/anyorder" run "$model" --scenario phantom --set "isolation=REPEATABLE READ"
exits 2 "$BIN/anyorder" run "$model" --scenario phantom --set isolation=serialisable
says 'no isolation level "serialisable"; did you mean "serializable"?'

# The wait is longer than a run with a periodic timer would last.
exits 0 "$BIN/anyorder" run "$ROOT/tests/database/connections.lua" --trace
says 'deleted 1 after 90 s, then 25P03'
