#!/usr/bin/env bash
# The default engine shares its runs between the plain build and a sanitized one, and repeats.
# shellcheck source=lib.sh
source "$ROOT/tests/support/lib.sh"

has_engine specimen libfuzzer || skip "libfuzzer is not built"
mkdir unguided
cp "$BIN"/specimen{,-sanitized} unguided

for specimen in "$BIN/specimen" unguided/specimen; do
    # The plain build runs through a use after free.
    for budget in '--runs 200' '--runs 10000000' '--time 20'; do
        # shellcheck disable=SC2086
        exits 1 "$specimen" fuzz --set case=use-after-free --seed 1 $budget --json
        json_is '[.engine, (.failures[0] | .property, .faults)] | join(" ")' 'mixed heap-use-after-free 1'
    done
    exits 0 "$specimen" fuzz --seed 1 --runs 1001 --json
    json_is '[.runs, .sanitized_runs] | join(" ")' '1001 500'
    says '500 of the runs'

    # In the plain build, a later run suffers from the overflow, and passes alone.
    exits 1 "$specimen" fuzz --set case=overflow-harms-later-run --seed 1 --runs 100000 --json
    json_is '.failures[0].property' signed-integer-overflow
done
exits 0 "$BIN/specimen" fuzz --engine random --set case=use-after-free --seed 1 --runs 200 --json
json_is .sanitized_runs 0

# Over several turns of each.
search=("$BIN/protocols" fuzz --scenario view-change --seed 7 --runs 300000 --json)
exits 0 "${search[@]}"
json_is '.runs == 300000 and .sanitized_runs > 0 and .sanitized_runs < .runs / 4' true
first=$(json 'del(.seconds) | tostring')
exits 0 "${search[@]}"
json_is 'del(.seconds) | tostring' "$first"
exits 0 "$BIN/relay" fuzz --seed 1 --runs 1000 --jobs 2 --json
json_is '[.runs, .sanitized_runs, .deliveries] | join(" ")' '1000 500 256000'

# Where its own inputs keep reaching something new, libFuzzer gets more.
exits 0 "$BIN/specimen" fuzz --seed 1 --runs 700000 --json
usual=$(json .sanitized_runs)
exits 0 "$BIN/specimen" fuzz --set case=many-features --seed 1 --runs 700000 --json
json_is ".sanitized_runs > 1.3 * $usual" true
