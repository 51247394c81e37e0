#!/usr/bin/env bash
# A short, seeded search of the .tab parser under the sanitizers.
# shellcheck source=../lua/lib.sh
source "$ROOT/tests/lua/lib.sh"

[[ -x "$BIN/parse-tab" ]] || skip "libFuzzer is not built"
mkdir inputs
cp "$ROOT"/model/lua-table/game/config/*.tab inputs
printf 'A\tB\r\nSet_bool\tMap_int_Array_float\r\n\t\r\n\t\r\n"1;0"\t"1=2,3;""4"""\r\n' >inputs/quoted.tab
exits 0 "$BIN/parse-tab" inputs -seed=1 -runs=15000 -max_len=400
says 'Done 15000 runs'
