#!/usr/bin/env bash
# However a campaign or its engines end, no finding is lost and no process is left.
# shellcheck source=../campaign/campaigns.sh
source "$ROOT/tests/campaign/campaigns.sh"

own_copy mahjong
tool=$scratch/mahjong
engines=random
! has_engine mahjong afl || engines=libfuzzer,afl
flags=(--engine "$engines" --seed 1 --set 'bug=double-popup,log-twice')
has_reported() { [[ -n "$(reported)" ]]; }
engine() { pgrep -f "^$tool(-libfuzzer| --internal-random-engine)"; }
is_replaced() { [[ "$(jq .engines_replaced ended/report.json)" != 0 ]]; }

"$tool" fuzz --keep-going --time 1h --out ended "${flags[@]}" >stdout 2>stderr &
campaign=$!
await has_reported
"$tool" fuzz --keep-going --runs 10 --out ended "${flags[@]}" 2>second && fail "two campaigns share a folder"
grep -q 'another campaign is running' second || fail "$(cat second)"
kill -KILL "$(engine)"
await is_replaced
kill -TERM $campaign
ends_with 1 $campaign
await all_have_ended
is_whole "$tool" ended
same "$(find ended -name '.?*')" ''

RANDOM=1
kill_and_resume 4 2500 "$tool" killed "${flags[@]}"

# A limit on a file's size stands in for a full disk: the write fails half done.
cp -r ended before
(
    trap '' XFSZ
    ulimit -f 8
    exits 2 "$tool" fuzz --keep-going --runs 500 --out ended "${flags[@]}"
)
is_whole "$tool" ended
same "$(cd ended && cat ./*/shrunk.order)" "$(cd before && cat ./*/shrunk.order)"
