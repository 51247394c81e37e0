#!/usr/bin/env bash
# A long campaign with its memory and disk sampled, and then 20 kills. Too slow for CTest. Usage: tests/campaign/soak.sh [MINUTES]
export ROOT=${ROOT:-$(cd "$(dirname "$0")/../.." && pwd)}
BIN=${BIN:-$ROOT/build/bin}
# shellcheck source=../campaign/campaigns.sh
source "$ROOT/tests/campaign/campaigns.sh"

own_copy mahjong
flags=(--engine 'libfuzzer,afl' --seed 1 --set 'bug=two-channels,dedupe-in-memory,watermark-skips,refund-twice,late-freeze')

"$scratch/mahjong" fuzz --keep-going --time "${1:-30}min" --out long "${flags[@]}" --json >stdout 2>stderr &
echo 'seconds  supervisor_kib  all_kib  disk_kib  inputs'
while sleep 30 && kill -0 $! 2>/dev/null; do
    echo "$SECONDS $(ps -o rss= -p $!) $(ps -o rss= -p "$(own_processes | paste -sd,)" | jq -s add)" \
        "$(du -sk long 2>/dev/null | cut -f1) $(find long/inputs -type f 2>/dev/null | wc -l)"
done
ends_with 1 $!
all_have_ended || fail "processes are left"
json '"\(.runs) runs, \(.engines_replaced) engines replaced", (.failures[] | "\(.file) \(.count) \(.cause.shape)")'
is_whole ./mahjong long

RANDOM=1
kill_and_resume 20 10000 "$scratch/mahjong" long "${flags[@]}"
kill_and_resume 20 5000 "$scratch/mahjong" young "${flags[@]}"
echo "each campaign was killed 20 times; $(sort -u told | wc -l) findings of the young one were reported, and all are whole"
