#!/usr/bin/env bash
# The API does what Lua's does, its typings name all of it, and snapshots and folders of tests work.
# shellcheck source=../js/lib.sh
source "$ROOT/tests/js/lib.sh"

exits 0 anyorder test "$HERE/api.js"
says '7 of 11 tests passed, and 4 failed as expected'

node_model '' '' 'tests: {names() { for (const name in ao) console.log(name); }}'
exits 0 anyorder test model.js
typed=$(sed -n '/^declare module "anyorder" /,/^}/s/^    \(function\|const\) \([A-Za-z_]*\).*/\2/p' "$ROOT/harness/hosts/js/anyorder.d.ts" | sort)
same "$(grep -vx default stderr | sort)" "$typed"
while read -r name; do
    grep -qx "$name" <<<"$typed" || fail "JavaScript lacks Lua's ao.$name"
done < <(sed -n 's/^function ao\.\([a-z_]*\).*/\1/p' "$ROOT/harness/hosts/lua/definitions/anyorder.lua" | sed 's/_\(.\)/\u\1/g')

mkdir -p both/node_modules
mv model.js both
cp both/model.js both/node_modules
echo 'require "anyorder" return {name = "other", tests = {empty = function() end}}' >both/model.lua
exits 0 anyorder test both --json
json_is '[.tests[].file] | join(" ")' 'both/model.js both/model.lua'

node_model 'ao.on("Go", () => { console.log(ao.now() > 1e7, ao.storeGet("seen")); ao.storePut("seen", new Set([ao.now() > 0])); ao.commit(); });' \
    "ao.command('A', 'Go', ao.AFTER_HEAL + 1)"
exits 0 anyorder run model.js --write-snapshot snapshot.jsonl
exits 0 anyorder run model.js --commands snapshot.jsonl --trace --json
same "$(printed)" 'true Set {true}'
