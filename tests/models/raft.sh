#!/usr/bin/env bash
# With any release of libraft, a cluster that keeps its leader passes every check, and a run repeats exactly.
# shellcheck source=lib.sh
source "$ROOT/tests/support/lib.sh"

raft=$BIN/raft

exits 0 "$raft" fuzz --scenario steady --engine random --seed 1 --runs 3000 --json
json_is '.faults_fired.lag + .faults_fired.hold > 0' true

# Each server in turn restarts from its disk, server1 just as a write was to finish.
cat >restarts.order <<'END'
anyorder 1
model raft rules 1
scenario crashes
workload 0

crash server1 in server1->server1 Written #1 after 0 effects for 5ms
crash server2 at 230ms for 5ms
crash server3 at 440ms for 5ms
END
exits 0 "$raft" replay restarts.order --strict --trace
cp stdout first
exits 0 cmp first <(exec "$raft" replay restarts.order --strict --trace)

exits 0 "$raft" run --scenario steady --trace --set log=library
says src/replication.c
