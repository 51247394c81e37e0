#!/usr/bin/env bash
# The committed inputs pass; `prune` keeps all coverage; `coverage` counts the lines that ran.
# shellcheck source=../campaign/campaigns.sh
source "$ROOT/tests/campaign/campaigns.sh"

for inputs in "$ROOT"/corpus/*/inputs; do
    model=$(basename "${inputs%/*}")
    file=$(compgen -G "$ROOT/model/$model/model.lua" || compgen -G "$ROOT/model/recipes/$model.lua" || true)
    [[ -n "$file" || -x "$BIN/$model" ]] || continue
    # `prune` runs a folder in one process, and names each input that fails.
    cp -r "$inputs" "$model"
    if [[ -n "$file" ]]; then exits 0 "$BIN/anyorder" prune "$file" "$model" --json; else exits 0 "$BIN/$model" prune "$model" --json; fi
    never_says 'which fails'
    json_is '.runs > 0 and .covered > 0' true
done

has_engine mahjong libfuzzer || exit 0
exits 0 "$BIN/mahjong" fuzz --keep-going --seed 1 --runs 1000 --out grown
exits 0 "$BIN/mahjong" prune grown --json
json_is '.removed > 0' true
covered=$(json .covered)
same "$(find grown/inputs -type f | wc -l)" "$(json .kept)"
exits 0 "$BIN/mahjong" prune grown --json
json_is .covered "$covered"

# Two sales, in the run and in its reference run.
printf 'anyorder 1\nmodel shop\n' >plain.order
exits 0 "$BIN/shop" coverage plain.order --out plain --html plain.html --json
says shop.c
never_says anyorder.h
[[ -s plain.html ]] || fail "there is no page"
same "$(grep '^DA:19,' plain/coverage.lcov)" DA:19,4
