#!/usr/bin/env bash
# Ctrl-C gives the result so far and no pass, progress suits its reader, and no process is left behind.
# shellcheck source=lib.sh
source "$ROOT/tests/support/lib.sh"

# A copy under a name of its own, so that its processes can be told from other tests'.
for build in "$BIN"/relay "$BIN"/relay-{sanitized,libfuzzer,afl} "$BIN"/anyorder-afl-mutator.so; do
    [[ ! -e "$build" ]] || cp "$build" .
done

await() {
    for _ in $(seq 600); do
        ! "$@" || return 0
        sleep 0.1
    done
    fail "it never came to: $*"
}

is_gone() {
    ! pgrep -f "$scratch/relay" >/dev/null
}

# It has used CPU time, and so has made runs.
is_busy() {
    local pid
    for pid in $(pgrep -f "^$scratch/relay(-[a-z]+| --internal-random)"); do
        (($(cut -d' ' -f14 "/proc/$pid/stat" 2>/dev/null || echo 0) < 20)) || return 0
    done
    return 1
}

for engine in random libfuzzer afl; do
    has_engine relay $engine || continue
    for signal in INT KILL; do
        env --default-signal=INT "$scratch/relay" fuzz --engine $engine --time 600 --json >stdout 2>stderr &
        await is_busy
        kill -$signal $!
        status=0
        wait $! || status=$?
        await is_gone
        [[ $signal == INT ]] || continue
        same $status 3
        json_is '.verdict == "inconclusive" and .interrupted and .runs > 0' true
        says 'INCONCLUSIVE  relay: no failure in' 'interrupted before its budget'
        never_says $'\r'
    done
done

exits 0 env TERM=xterm script --quiet --return --command './relay fuzz --engine random --time 0.5' /dev/null
says $'/s), ' $'\033[K'
