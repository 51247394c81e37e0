#!/usr/bin/env bash
# A short, seeded search of one parser under the sanitizers. Usage: parsers.sh order|share|log|campaign
# shellcheck source=../support/lib.sh
source "$ROOT/tests/support/lib.sh"

format=$1
[[ -x "$BIN/parse-$format" ]] || skip "libFuzzer is not built"
mkdir inputs
cp "$ROOT/tests/hard_input/seeds/${format/share/order}"/* inputs
if [[ "$format" == share ]]; then
    printf 'anyorder 1\nmodel shop\nduplicate till->ledger Pay #1 after 11ms\n' >small.order
    "$BIN/shop" share small.order >inputs/token
fi
exits 0 "$BIN/parse-$format" inputs -seed=1 -runs=10000 -max_len=1500
says 'Done 10000 runs'
