#!/usr/bin/env bash
# Each engine's speed on mahjong, two jobs against one, and the stability that AFL++ reports.
# shellcheck source=../bench/bench.sh
source "$ROOT/tests/bench/bench.sh"

random=$(rate runs "$BIN/mahjong" fuzz --engine random --seed 1 --time 8)
engine_row() {
    row "$1" "$(calculate "$2")" "$(calculate "$2 / $random * 100")%"
}
heading 'Engine on mahjong' 'Runs a CPU second' 'Of random'
engine_row random "$random"
engine_row mixed "$(rate runs "$BIN/mahjong" fuzz --seed 1 --time 8)"
engine_row 'libfuzzer, no sanitizers' "$(rate runs "$(stand_in mahjong mahjong-unsanitized)" fuzz --engine libfuzzer --seed 1 --time 8)"
engine_row libfuzzer "$(rate runs "$BIN/mahjong" fuzz --engine libfuzzer --seed 1 --time 8)"
# afl-fuzz does not wait for its target, whose CPU time is then counted nowhere; on one core the clock will do.
exits 0 taskset -c 0 "$BIN/mahjong" fuzz --engine afl --seed 1 --time 8 --json
engine_row afl "$(json '.runs / .seconds')"

echo
heading Engine 'Runs with --jobs 2, against one job'
for engine in mixed random libfuzzer; do
    exits 0 "$BIN/mahjong" fuzz --engine "$engine" --seed 1 --time 8 --json
    one=$(json .runs)
    exits 0 "$BIN/mahjong" fuzz --engine "$engine" --seed 1 --time 8 --jobs 2 --json
    row "$engine" "$(calculate "$(json .runs) / $one")"
done

mkdir start
head -c 12 /dev/zero >start/empty
exits 0 env AFL_CUSTOM_MUTATOR_LIBRARY="$BIN/anyorder-afl-mutator.so" AFL_CUSTOM_MUTATOR_ONLY=1 AFL_DISABLE_TRIM=1 \
    AFL_NO_UI=1 AFL_NO_AFFINITY=1 AFL_SKIP_CPUFREQ=1 AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1 \
    afl-fuzz -i start -o afl -s 1 -V 20 -- "$BIN/mahjong-afl"
printf '\nAFL++ reports a stability of %s.\n' "$(sed -n 's/^stability *: //p' afl/default/fuzzer_stats)"
