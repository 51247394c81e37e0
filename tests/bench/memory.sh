#!/usr/bin/env bash
# The memory of a search, with all its processes, in each quarter of ten million runs.
# shellcheck source=../bench/bench.sh
source "$ROOT/tests/bench/bench.sh"

heading 'Ten million runs' 'Most MiB in the first quarter' Second Third Last
for search in 'relay random' 'protocols random' 'protocols libfuzzer'; do
    read -r model engine <<<"$search"
    "$BIN/$model" fuzz --engine "$engine" --seed 1 --runs 10000000 >stdout 2>stderr &
    : >samples
    while sleep 1 && kib=$(ps -o rss= -p $! --ppid $!); do
        jq -s add <<<"$kib" >>samples
    done
    wait $! || fail "the search did not pass"
    mapfile -t quarters < <(jq -s '(length / 4) as $n | range(4) as $q | .[$q * $n | floor:($q + 1) * $n | floor] | max / 1024 | round' samples)
    row "$model, $engine" "${quarters[@]}"
done
