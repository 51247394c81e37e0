#!/usr/bin/env bash
# Each planted Lua bug is found and shrunk, its saved seed shows it, and the mended code raises no alarm.
# shellcheck source=../lua/lib.sh
source "$ROOT/tests/lua/lib.sh"

# hunt FILE SEED BUG
hunt() {
    exits 0 "$anyorder" replay "$1" "$2" --strict
    exits 1 "$anyorder" replay "$1" "$2" --set "bug=$3" --json
    local fewest
    fewest=$(json '.failures[0].faults')
    exits 1 "$anyorder" fuzz "$1" --set "bug=$3" --engine random --seed 1 --runs 20000 --json
    json_is ".failures[0].faults | . > 0 and . <= $fewest + 1" true
    exits 0 "$anyorder" replay "$1" "$(json '.failures[0].file')" --set bug=
}

table=$ROOT/model/lua-table/model.lua
exits 0 "$anyorder" list "$table" --json
for bug in $(json '.options[0].choices[].name'); do
    hunt "$table" "$ROOT/corpus/lua-table/regressions/$bug.order" "$bug"
done
exits 0 "$anyorder" fuzz "$table" --engine random --seed 1 --runs 3000
! grep -rqi anyorder "$ROOT/model/lua-table/game" || fail "a business file mentions anyorder"

for recipe in "$ROOT"/model/recipes/*.lua; do
    name=$(basename "$recipe" .lua)
    hunt "$recipe" "$ROOT/corpus/$name/regressions/on.order" on
    exits 0 "$anyorder" fuzz "$recipe" --engine random --seed 1 --runs 10000
done

# This search draws an outage for after the horizon, which must not make the finding differ from its replay.
exits 1 "$anyorder" fuzz "$ROOT/model/recipes/lost-update.lua" --set bug=on --seed 1 --runs 1000 --json
json_is '.failures[0] | [.kind, .faults] | join(" ")' 'diverged 1'

shop=$ROOT/model/shop/shop.lua
(($(wc -l <"$shop") <= 30)) || fail "the first example has grown past 30 lines"
exits 1 "$anyorder" fuzz "$shop" --seed 1 --runs 10000
says 'token applied twice' 'shop.lua:17'
# A campaign keeps a failure's line while it shrinks, and Lua knows that line only in a traced run.
exits 1 "$anyorder" fuzz "$shop" --keep-going --engine random --strategy uniform --seed 1 --runs 3000 --json --out all
json_is '[.failures[] | .faults == 1 and .shrink_runs > 10] | all' true
exits 0 "$anyorder" fuzz "$ROOT/model/relay/relay.lua" --engine random --seed 1 --runs 100 --json
json_is '.deliveries / .runs' 256
