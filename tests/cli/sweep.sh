#!/usr/bin/env bash
# `sweep` covers what it says, in order, and its shards and its reduction lose nothing.
# shellcheck source=lib.sh
source "$ROOT/tests/support/lib.sh"
racers=$BIN/racers

# One message that may be held, lagged by one length, or cut off at either end at two instants.
exits 0 "$racers" sweep --scenario single --lags 5ms --downtimes 5ms --json
json_is '.schedules | @json' '[1,5]'
json_is '[.lags_us, .downtimes_us, .complete] | @json' '[[5000],[5000],true]'

# The bug needs two faults, and the sweep says so.
exits 0 "$racers" sweep --set bug=on --scenario three --downtimes 1us
says 'PASS' 'downtimes    1us'
exits 1 "$racers" sweep --set bug=on --scenario three --downtimes 1us --faults 3 --json
json_is '[.failures[0].faults, (.schedules | length), .complete] | @json' '[2,3,false]'
exits 1 "$racers" replay "$(json '.failures[0].file')" --strict

sum_of_shards() {
    local filter=$1 shard
    shift
    for shard in 1 2 3; do
        "$racers" sweep "$@" --shard "$shard/3" --json 2>/dev/null >"shard-$shard" || fail "shard $shard did not pass"
    done
    jq -sc "$filter" shard-?
}
exits 0 "$racers" sweep --scenario three --faults 2 --json
same "$(sum_of_shards 'map(.schedules) | transpose | map(add)' --scenario three --faults 2)" "$(json '.schedules | @json')"
same "$(jq -s 'map(.schedules[2]) | min > 0' shard-?)" true

# Three messages race to each of two nodes: 3! * 3! orders, of the 6! that there are across nodes.
per_node='[.orders[] | [(.order | map(select(. % 2 == 1)), map(select(. % 2 == 0))), .digest]]'
exits 0 "$racers" sweep --scenario pair --orders Put --json
json_is '[.orders[].order] | [length, (unique | length)] | @json' '[36,36]'
json_is '[.orders[].digest] | unique | length' 9
reduced=$(json "$per_node | sort | @json")
same "$(sum_of_shards "map($per_node) | add | sort" --scenario pair --orders Put)" "$reduced"
exits 0 "$racers" sweep --scenario pair --orders Put --across-nodes --json
json_is '[.orders[].order] | [length, (unique | length)] | @json' '[720,720]'
json_is "$per_node | unique | @json" "$reduced"

# An ordered link, and a message that another causes, allow fewer orders.
exits 0 "$racers" sweep --scenario chain --orders 'Put, Echo' --json
json_is '[.orders[].order] | sort | @json' '[[1,2,3],[1,3,2]]'

# The table goes on past an order that fails, or dies.
exits 1 "$racers" sweep --scenario three --orders Put --set bug=on
says '3 2 1   none              FAIL' 'all 6 orders' 'c->left Put #1'
exits 1 "$racers" sweep --scenario three --orders Put --set bug=dies --json
json_is '[.orders[] | .kind] | sort | @json' '[null,null,null,null,null,"crash"]'
exits 0 "$racers" sweep --scenario three --orders 'a->left Put#1, b->* Put' --set bug=on
says 'all 2 orders'

exits 3 "$BIN/mahjong" sweep --faults 3 --runs 1 --json
json_is '[.verdict, .complete] | @json' '["inconclusive",false]'
says 'The budget ran out'

exits 2 "$racers" sweep --orders Pat
says 'Put'
exits 2 "$racers" sweep --orders 'Put #9'
says 'has no message "Put #9"'
exits 2 "$racers" sweep --orders Put --faults 2
exits 2 "$racers" sweep --lags 0ms
exits 2 "$racers" sweep --faults 17
