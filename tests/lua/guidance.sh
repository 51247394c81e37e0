#!/usr/bin/env bash
# Lua's lines guide both engines: branches that differ in nothing else make them keep more inputs.
# shellcheck source=../lua/lib.sh
source "$ROOT/tests/lua/lib.sh"

has_engine anyorder libfuzzer || skip "libFuzzer is not built"
branches=$(for at in {1..40}; do printf 'if path == %d then\n_G.last = %d\nend\n' "$at" "$at"; done)
choose='local path = 0; for _ = 1, 6 do path = path * 2 + (ao.maybe("turn") and 1 or 0) end'

# Sets `reached` to the number of features that the engine has seen.
libfuzzer() {
    exits 0 "$BIN/anyorder-libfuzzer" -seed=1 -runs=4000
    reached=$(sed -n 's/.*DONE.* ft: \([0-9]*\).*/\1/p' stderr)
}

afl() {
    exits 0 afl-showmap -q -C -i inputs -o map -- "$BIN/anyorder-afl"
    reached=$(wc -l <map)
}

export ANYORDER_LUA_FILE=model.lua
handler_model "$choose; $branches"
mkdir inputs
exits 0 "$BIN/anyorder-libfuzzer" inputs -seed=1 -runs=4000
for engine in libfuzzer afl; do
    has_engine anyorder "$engine" || continue
    handler_model "$choose; ${branches//$'\n'/ }"
    $engine
    on_one_line=$reached
    handler_model "$choose; $branches"
    $engine
    # The 40 conditions always run. Lines beyond those are branches that were reached.
    ((reached > on_one_line + 40 + 20)) || fail "$engine saw $reached features, and $on_one_line with the code on one line"

    exits 1 "$anyorder" fuzz "$ROOT/model/lua-table/model.lua" --set bug=dedupe-in-memory --engine "$engine" \
        --seed 1 --runs 100000 --json
    json_is '.failures[0].kind' token-twice
done
