#!/usr/bin/env bash
# Each race of the example is found and shrinks to one fault. Without them, it is quiet.
# shellcheck source=../program/lib.sh
source "$ROOT/tests/program/lib.sh"

model=$ROOT/model/lobby/lobby.lua
while read -r bug kind source; do
    exits 0 anyorder run "$model" --set "bug=$bug"
    exits 1 anyorder fuzz "$model" --set "bug=$bug" --seed 1 --runs 3000 --out "$bug" --json
    shrinks_to '^(hold|lag) '
    json_is '.failures[0] | .kind + " " + (.source | sub(".*/"; ""))' "$kind $source"
done <<'END'
two-agents token-twice lobby.lua:22
seat-sold-twice token-twice lobby.lua:23
lost-update invariant lobby.lua:31
gift-before-open crash wallet.lua:17
END
exits 0 anyorder fuzz "$model" --engine random --seed 1 --runs 3000 --strict
