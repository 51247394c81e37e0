#!/usr/bin/env bash
# What Lua code sees inside a node: the standard library, copies, isolation, screens and the example boundary.
# shellcheck source=../lua/lib.sh
source "$ROOT/tests/lua/lib.sh"

for suite in language screen boundary; do
    exits 0 "$anyorder" test "$HERE/$suite.lua" --json
    json_is '.runs > 3' true
done
