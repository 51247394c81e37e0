#!/usr/bin/env bash
# Files, __gc and package.searchpath behave as Lua's own do, and a crash loses what it should.
# shellcheck source=../program/lib.sh
source "$ROOT/tests/program/lib.sh"

mkdir native
cp "$ROOT/tests/skynet/files.lua" .
cp files.lua native
(cd native && lua5.4 files.lua | tr -s '\n' >../expected)
exits 0 anyorder run files.lua --scenario alone --trace --json
printed | diff expected - || fail "it differs from Lua (<)"
[[ ! -e c ]] || fail "a node wrote a real file"

finds() {
    schedule files "$2"
    exits 0 anyorder replay files.lua schedule.order --strict
    says "found <$1>"
}
finds 'synced flushed' 'crash node at 1s for 1s'
finds synced 'power node at 1s for 1s'
exits 2 anyorder run files.lua --scenario early
says 'io.open works on a node' ao.read_file
