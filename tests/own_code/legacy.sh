#!/usr/bin/env bash
# Node code under the tool: its heap, its calls that leave the simulation, and misuse of memory in one order.
# shellcheck source=lib.sh
source "$ROOT/tests/support/lib.sh"

legacy=$BIN/legacy

# Each run allocates 64 kB that the code never frees.
exits 0 "$legacy" fuzz --engine random --seed 1 --runs 100000

exits 2 "$legacy" run --set command=Socket
says 'A called socket(), and sockets are not simulated'
! has_engine legacy libfuzzer || says legacy.c:
exits 2 "$legacy" fuzz --set command=Thread --runs 10
says 'A called pthread_create(), and threads are not simulated'
exits 2 "$legacy" run --set command=Zone
says 'A called setenv(), and changes to the environment are not simulated'
exits 1 "$legacy" fuzz --set command=Exit --runs 10
says 'FAIL  crash: exit' 'with status 1'
! has_engine legacy libfuzzer || says legacy.c:
exits 2 "$legacy" run --set command=Wait
says 'A cannot wait or sleep here' ao_add_blocking_node
exits 2 "$legacy" run --set command=Open --set node=plain
says 'node code called calloc() as plain, which is not isolated'

for engine in libfuzzer afl; do
    has_engine legacy $engine || continue
    exits 0 "$legacy" fuzz --engine $engine --seed 1 --runs 1000
    exits 0 "$legacy" run --set close=1
    exits 1 "$legacy" fuzz --set close=1 --engine $engine --seed 1 --runs 100000 --json
    json_is '.failures[0] | [.kind, .property, .fault_lines[]] | join(", ")' \
        'crash, heap-use-after-free, hold A->B Use #1 until A->B Close #1'
    json_is '.failures[0].source | test("legacy_heap.c:[0-9]+$")' true
    exits 1 bash -c "$(json '.failures[0].replay')"
    says 'FAIL  crash: heap-use-after-free'
done
