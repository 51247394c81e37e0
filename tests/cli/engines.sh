#!/usr/bin/env bash
# Each engine finds the shop's bug, under the tool and under its own stock command, and features guide it.
# shellcheck source=lib.sh
source "$ROOT/tests/support/lib.sh"

for engine in random libfuzzer afl; do
    has_engine shop $engine || continue
    exits 1 "$BIN/shop" fuzz --engine $engine --seed 1 --json --out $engine
    json_is '[.verdict, .engine, .seed, .failures[0].kind, .failures[0].property, .failures[0].faults] | join(" ")' "fail $engine 1 token-twice sale 1"
    json_is '.failures[0].file' $engine/token-twice-sale/shrunk.order
    json_is '.runs > 0 and .deliveries > 0 and .faults_fired.duplicate > 0 and .unreached == []' true
    says 'duplicate till->ledger Pay #1 after 20ms' 'shop.c:21' 'balance 200 -> 300' 'applies sale 1 again'
    same "$(ls -A $engine)" token-twice-sale
    for file in input found.order shrunk.order; do
        exits 1 "$BIN/shop" replay $engine/token-twice-sale/$file --json --out again
        json_is '.failures[0].kind' token-twice
    done

    exits 0 "$BIN/relay" fuzz --engine $engine --runs 500 --jobs 2 --seed 1 --json
    json_is '[.runs, .deliveries, .faults_fired.drop] | join(" ")' '500 128000 0'
done

exits 0 "$BIN/relay" fuzz --engine random --runs 300 --json
first=$(json '[.seed, .faults_fired] | tostring')
exits 0 "$BIN/relay" fuzz --engine random --runs 300 --json --seed "$(json .seed)"
json_is '[.seed, .faults_fired] | tostring' "$first"

cp "$BIN/shop" alone
exits 2 ./alone fuzz --engine libfuzzer
says 'libfuzzer is not built'
exits 1 ./alone fuzz --seed 1
says 'with mixed' 'need a clang build'

has_engine shop libfuzzer || exit 0
"$BIN/shop-libfuzzer" -seed=1 -runs=100000 -exact_artifact_path=artifact >stdout 2>stderr && fail "libFuzzer found nothing"
says 'FAIL  token-twice sale'
exits 1 "$BIN/shop" replay artifact --json
exits 1 "$BIN/shop" replay "$(json '.failures[0].file')"

# The specimen's feature takes 200 values with no change in code coverage, so only it can make a corpus this large.
for case in features none; do
    mkdir "corpus-$case"
    exits 0 env ANYORDER_SET=case=$case "$BIN/specimen-libfuzzer" -seed=1 -runs=5000 "corpus-$case"
done
count() { find "$1" -maxdepth 1 -type f | wc -l; }
(($(count corpus-features) > $(count corpus-none) + 100)) || fail "features do not guide libFuzzer"

has_engine shop afl || exit 0
mkdir seeds
head -c 12 /dev/zero >seeds/empty
for case in features none; do
    exits 0 env ANYORDER_SET=case=$case AFL_CUSTOM_MUTATOR_LIBRARY="$BIN/anyorder-afl-mutator.so" AFL_CUSTOM_MUTATOR_ONLY=1 AFL_DISABLE_TRIM=1 \
        AFL_NO_UI=1 AFL_NO_AFFINITY=1 AFL_SKIP_CPUFREQ=1 AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1 \
        afl-fuzz -s 1 -E 8000 -t 5000 -i seeds -o "afl-$case" -- "$BIN/specimen-afl"
    says 'Persistent mode binary detected'
done
(($(count afl-features/default/queue) > $(count afl-none/default/queue) + 100)) || fail "features do not guide AFL++"
grep -q '^stability *: 100' afl-features/default/fuzzer_stats || fail "$(grep stability afl-features/default/fuzzer_stats)"
