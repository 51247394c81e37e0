#!/usr/bin/env bash
# A schedule gives one digest in every process and build, from a snapshot or from main(), and touches nothing real.
# shellcheck source=../program/lib.sh
source "$ROOT/tests/program/lib.sh"

build repeatable
schedule repeatable 'switch one at pthread_create #1 for 1ms' 'crash one at 1s for 1s' 'power two at 2s for 1s' 'short listener read #1 to 9'
digest() {
    exits 1 "$@" replay repeatable.lua schedule.order --strict --json # the lines differ from the reference run's
    json '.results[0].digest'
}
first=$(digest plain)
json_is '.stale' false
for ((at = 0; at < 100; at++)); do same "$(digest env "PADDING=$(printf "%${at}s")" plain)" "$first"; done
for at in 1 2 3; do same "$(digest anyorder)" "$first"; done
schedule repeatable 'crash one at 1s for 1s'
[[ "$(digest plain)" != "$first" ]] || fail "the digest sees nothing"

# A run with no trace starts from a snapshot once there is one. Any difference would be a divergence.
schedule repeatable
for tool in plain anyorder; do
    exits 0 $tool replay repeatable.lua schedule.order schedule.order schedule.order schedule.order --json
    json_is '[.results[].digest] | unique | length' 1
done

# With the kernel's own clock_gettime out of reach of strace, the digests above are the proof for clocks.
strace -o /dev/null true || skip "strace cannot trace here"
exits 0 strace -f -o calls plain run repeatable.lua --trace
says 'tcp.data #1 from two'
grep -q repeatable.node calls || fail "strace saw nothing"
! grep -E 'secret|^[0-9]+ +(socket|connect|bind|fsync|clock_nanosleep)\(|CLONE_THREAD|resolv.conf|/etc/hosts' calls || fail "a run reached the kernel"
