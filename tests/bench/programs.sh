#!/usr/bin/env bash
# Unmodified programs: the job server's bugs, runs a second beside native sessions, and memory over a million runs.
# shellcheck source=../bench/bench.sh
source "$ROOT/tests/bench/bench.sh"

cp -r "$ROOT"/model/{ledger,queue} .
for folder in ledger queue/server; do exits 0 make -B -C $folder "CC=$BIN/anyorder-cc"; done
queue=("$BIN/anyorder" fuzz "$PWD/queue/queue.lua")
ledger=("$BIN/anyorder" fuzz ledger/ledger.lua --set payments=20 --set 'allow=crash,reset')

# measure BUG
measure() {
    for seed in 1 2 3 4 5; do
        exits 1 "${queue[@]}" --set "bug=$1" --seed "$seed" --time 60 --json
        json '.failures[0] + {seconds}'
    done >findings.json
    row "\`$1\`" "$(jq -s 'map(.found_after) | max' findings.json)" "$(calculate "$(jq -s 'map(.seconds) | max' findings.json)")" \
        "$(jq -s 'map(.faults) | max' findings.json)" "$(jq -sr 'map(.fault_lines[] | sub(" .*"; "")) | unique | join(", ")' findings.json)"
}

# sessions_a_second PROGRAM PORT ARGUMENTS REQUEST...: starts the native server, asks it, and kills it, 200 times.
sessions_a_second() {
    local start=$EPOCHREALTIME at request link
    for ((at = 0; at < 200; at++)); do
        mkdir "session-$2-$at"
        # shellcheck disable=SC2086
        (cd "session-$2-$at" && exec "../$1" "$2" $3) &
        until { exec {link}<>"/dev/tcp/127.0.0.1/$2"; } 2>/dev/null; do kill -0 $! || fail "$1 did not start"; done
        for request in "${@:4}"; do echo "$request" >&"$link" && read -r -u "$link"; done
        exec {link}>&-
        kill $! && { wait $! || true; }
    done
    jq -n "200 / ($EPOCHREALTIME - $start)"
}

# speeds NAME NATIVE COMMAND...
speeds() {
    local plain sanitized=-
    plain=$(for seed in 1 2 3; do rate runs "${@:3}" --engine random --seed $seed --time 5; done | median)
    [[ "$3" != */anyorder ]] || sanitized=$(calculate "$(rate runs "${@:3}" --engine libfuzzer --seed 1 --time 10)")
    row "$1" "$(calculate "$plain")" "$sanitized" "$(calculate "$2")" "$(calculate "$plain / $2")"
}

bugs() {
    heading Bug 'Most runs to find' 'Most seconds, with shrinking' 'Most faults left' Which
    printf '%s\n' two-commits no-sync whole-reads only-eof full-is-fine lock-let-go | on_each_core measure
}

speed() {
    heading Server 'Runs a CPU second: random' libfuzzer 'Native sessions a second' 'Random over native'
    native=$(sessions_a_second ledger/ledger 7300 '' 'PAY '{1..20} LIST)
    speeds 'ledger, client in C' "$native" "$BIN/till" fuzz
    speeds 'ledger, client in Lua' "$native" "${ledger[@]}"
    native=$(sessions_a_second queue/server/queued 7400 wal 'PUT '{1..3}' 125' TAKE 'DONE 1' TAKE 'DONE 2' TAKE 'DONE 3' LEDGER)
    speeds queue "$native" "${queue[@]}"
}

# quarters NAME RUNS COMMAND...
quarters() {
    "${@:3}" --engine random --seed 1 --runs "$2" --strict >stdout 2>stderr &
    : >samples
    while sleep 1 && kib=$(ps -o rss= -p $! --ppid $!); do jq -s add <<<"$kib" >>samples; done
    wait $! || fail "the search did not pass"
    mapfile -t most < <(jq -s '(length / 4) as $n | range(4) as $q | .[$q * $n | floor:($q + 1) * $n | floor] | max / 1024 | round' samples)
    row "$1" "${most[@]}"
}

memory() {
    heading 'A search that passes' 'Most MiB in the first quarter' Second Third Last
    quarters 'ledger, 1,000,000 runs' 1000000 "${ledger[@]}"
    quarters 'queue with every fault, 200,000 runs' 200000 "${queue[@]}"
}

(($#)) || set -- bugs speed memory
for table in "$@"; do "$table" && echo; done
