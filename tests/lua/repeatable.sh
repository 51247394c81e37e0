#!/usr/bin/env bash
# A schedule gives one trace in 20 processes, in any time zone, and under both versions of Lua.
# shellcheck source=../lua/lib.sh
source "$ROOT/tests/lua/lib.sh"

tools=("$anyorder")
[[ ! -x "$BIN/anyorder-other-lua" ]] || tools+=("$BIN/anyorder-other-lua")

# one_trace FILE SCHEDULE
one_trace() {
    local process
    for process in {1..20}; do
        TZ=ZONE-$process exits 0 "${tools[process % ${#tools[@]}]}" replay "$1" "$2" --trace
        says '.lua:'
        sha256sum <stdout
    done >traces
    same "$(sort -u traces | wc -l)" 1
}

one_trace "$ROOT/model/lua-table/model.lua" "$ROOT/corpus/lua-table/regressions/dedupe-in-memory.order"
one_trace "$HERE/frozen/whole_api.lua" "$HERE/frozen/whole_api.order"

for tool in "${tools[@]}"; do
    exits 0 "$tool" fuzz "$ROOT/model/lua-table/model.lua" --engine random --seed 5 --runs 200 --json
    json '[.deliveries, .faults_fired] | tostring'
done >searches
same "$(sort -u searches | wc -l)" 1
