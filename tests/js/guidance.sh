#!/usr/bin/env bash
# The lines that run guide the engines.
# shellcheck source=../js/lib.sh
source "$ROOT/tests/js/lib.sh"

has_engine anyorder libfuzzer || skip "libFuzzer is not built"
branches=$(for at in {1..40}; do printf 'if (path === %d)\nglobalThis.last = %d;\n' "$at" "$at"; done)
choose='let path = 0; for (let turn = 0; turn < 6; turn++) path = path * 2 + ao.maybe("turn");'

# Prints the number of features that libFuzzer sees.
features() {
    handler_model "$choose $1"
    exits 0 env ANYORDER_JS_FILE=model.js anyorder-libfuzzer -seed=1 -runs=4000
    sed -n 's/.*DONE.* ft: \([0-9]*\).*/\1/p' stderr
}

on_one_line=$(features "${branches//$'\n'/ }")
reached=$(features "$branches")
# The 40 conditions always run. Lines beyond those are branches that were reached.
((reached > on_one_line + 40 + 20)) || fail "libFuzzer saw $reached features, and $on_one_line with the code on one line"
for engine in libfuzzer afl; do
    has_engine anyorder $engine || continue
    exits 1 anyorder fuzz "$ROOT/model/shop/shop.js" --engine $engine --seed 1 --runs 100000 --json
    json_is '.failures[0].kind' token-twice
done
