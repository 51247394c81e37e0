#!/usr/bin/env bash
# The Lua API is a promise: a model that uses all of it keeps its digest. Add to the frozen files, never change them.
# shellcheck source=../lua/lib.sh
source "$ROOT/tests/lua/lib.sh"

model=$HERE/frozen/whole_api.lua
grep -q '^expect digest' "$HERE/frozen/whole_api.order" || fail "the schedule pins no digest"
exits 0 "$anyorder" replay "$model" "$HERE/frozen/whole_api.order" --strict
exits 0 "$anyorder" test "$model"
exits 0 "$anyorder" replay "$HERE"/frozen/wider_api.{lua,order} --strict
says 'outcome 3 1704067205000000 9000000 1704067205 9.0 8000000'

# The definitions for editors name exactly what the module has, and the frozen model uses each.
node_model '' '' 'tests = {names = function() for name in pairs(ao) do print(name) end end}'
exits 0 "$anyorder" test model.lua
definitions=$ROOT/harness/hosts/lua/definitions/anyorder.lua
names=$(sed -n 's/^\(function \)\?ao\.\([A-Za-z_]*\).*/\2/p' "$definitions" | LC_ALL=C sort)
same "$(sed '/^PASS/,$d' stdout)" "$names"
for name in $names; do
    grep -qw "ao\.$name" "$HERE"/frozen/*.lua || fail "no frozen model uses ao.$name"
done
while read -r verb; do
    grep -qw "script:$verb" "$model" || fail "the frozen model lacks script:$verb"
done < <(sed -n 's/^---@field \([a-z_]*\) fun(self.*/\1/p' "$definitions")
