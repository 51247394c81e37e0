#!/usr/bin/env bash
# Four shards, merged in any order, report what each found, once; a missing one is named.
# shellcheck source=../campaign/campaigns.sh
source "$ROOT/tests/campaign/campaigns.sh"

mahjong=$BIN/mahjong
causes='[.failures[].cause | [.place, .classes]]'
for shard in 1 2 3 4; do
    exits 1 "$mahjong" fuzz --keep-going --engine random --seed 1 --runs 400 --shard $shard/4 --out shard-$shard \
        --set bug=double-popup,log-twice,recharge-twice
done
same "$(jq -s 'map(.deliveries) | unique | length' shard-?/report.json)" 4

exits 1 "$mahjong" merge shard-{1,2,3,4} --out forwards --json
json_is .runs 1600
json_is "$causes | sort" "$(jq -s "map($causes) | add | unique" shard-?/report.json)"
json_is '[.failures[].count] | add' "$(jq -s '[.[].failures[].count] | add' shard-?/report.json)"
is_whole "$mahjong" forwards
exits 1 "$mahjong" merge shard-{3,1,4,2} --out shuffled
same "$(sed 's/shuffled/forwards/g' shuffled/report.json)" "$(cat forwards/report.json)"

exits 1 "$mahjong" merge shard-{1,2,4} --out partly --json
json_is .missing_shards 3/4
exits 2 "$mahjong" merge shard-{1,1} --out twice
says 'the same shard'
exits 2 "$mahjong" merge shard-{1,2} --out shard-3
says 'holds a campaign of its own'

exits 0 "$BIN/relay" fuzz --keep-going --engine random --seed 1 --runs 100 --shard 1/2 --out green
exits 3 "$BIN/relay" merge green --out half
says 2/2
exits 2 "$mahjong" merge green --out other
says 'is for the model "relay"'
