#!/usr/bin/env bash
# `check` is red for a new failure alone, and a pin hides no other bug.
# shellcheck source=../campaign/campaigns.sh
source "$ROOT/tests/campaign/campaigns.sh"

# A guard is broken in a copy of a model.
cp "$ROOT/model/recipes/old-session.lua" mended.lua
exits 0 "$BIN/anyorder" check mended.lua --corpus "$ROOT/corpus" --seed 1 --runs 3000
sed 's/ao.option_has("bug", "on")/true/' mended.lua >broken.lua
! cmp -s mended.lua broken.lua || fail "no guard was broken"
exits 1 "$BIN/anyorder" check broken.lua --seed 1 --runs 3000 --json
json_is '.failures[0] | .shrunk and .faults <= 2' true
exits 1 "$BIN/anyorder" replay broken.lua "$(json '.failures[0].file')" --strict

mahjong=$BIN/mahjong
exits 0 "$mahjong" keep "$ROOT/corpus/mahjong/regressions/dedupe-in-memory.order" --set bug=dedupe-in-memory --known --name pin
# With many seeds the search also reaches this bug in a second handler, and rightly reports that.
exits 0 "$mahjong" check --set bug=dedupe-in-memory --scenario match --engine random --seed 4 --runs 3000 --json --junit pinned.xml
says KNOWN pin.order
json_is '.failures == [] and .known[0].count > 0' true
json_is '.known[0].examined > 0' true
exits 1 "$mahjong" check --set bug= --runs 100
says FIXED '--set overrides' 'so nothing was searched'
never_says 'not allowed'
exits 0 "$mahjong" keep corpus/mahjong/regressions/pin.order --known --corpus other
exits 1 "$mahjong" replay other/mahjong/regressions/pin.order --set bug=
exits 1 "$mahjong" check --set bug=dedupe-in-memory,two-channels --engine random --seed 1 --runs 30000 --json --markdown red.md
json_is '.failures[0] | [.kind, .property] | join(" ")' 'token-twice settlement'
found=$(json '.failures[0].file')
grep -qF settlement red.md || fail "the summary lacks the failure"
exits 1 "$mahjong" replay "$found" --set bug=two-channels
exits 0 "$mahjong" replay "$found" --set bug=dedupe-in-memory

exits 1 "$mahjong" check --set bug= --engine random --seed 1 --runs 100
says FIXED
