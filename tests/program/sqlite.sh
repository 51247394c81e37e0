#!/usr/bin/env bash
# SQLite keeps its promises under kills and power losses, and is caught when it is told not to sync. Usage: sqlite.sh [RUNS]
# shellcheck source=../program/lib.sh
source "$ROOT/tests/program/lib.sh"

build sqlite -lsqlite3
for journal in delete wal; do
    exits 0 plain fuzz sqlite.lua --set "journal=$journal" --set synchronous=FULL --seed 1 --runs "${1:-2000}" --json
    json_is '[.faults_fired | .kill, .power, .keep, .tear] | min > 20' true
    exits 1 plain fuzz sqlite.lua --set "journal=$journal" --set synchronous=OFF --seed 1 --runs 2000 --json
    json_is '.failures[0].fault_lines[0] | startswith("power")' true
done
