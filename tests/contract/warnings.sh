#!/usr/bin/env bash
# A model that tests less than it seems to ask for is warned, and is no pass under --strict.
# shellcheck source=../support/lib.sh
source "$ROOT/tests/support/lib.sh"

cp "$ROOT"/tests/contract/{auction,relay}.lua .
search() { exits "$1" "$BIN/anyorder" fuzz "${@:2}" --engine random --seed 1 --runs 500; }

# warns KIND MODEL [FLAG...]
warns() {
    search 0 "${@:2}" --json
    json_is '.warnings | map(.kind) | join(" ")' "$1"
    search 3 "${@:2}" --strict
    says 'warning  '
    exits 3 "$BIN/anyorder" sweep "${@:2}" --strict
}

warns rule-takes-faults-away relay.lua --scenario slow --set max_crashes=0
says "relay.lua:$(grep -n 'ao.link(rule)' relay.lua | cut -d: -f1)" '"lose"' 'courier->depot'
warns rule-takes-faults-away relay.lua --scenario ordered --set max_crashes=0
search 0 relay.lua --scenario safe --set max_crashes=0 --strict
says 'all links: no loss or repeat'
never_says warning

warns work-after-horizon auction.lua --set round_s=30 --set horizon=5
says 'timer Close'
warns bound-past-horizon auction.lua --set max_delay=60 --set horizon=5
warns timer-after-end auction.lua --set round_s=5000 --set ticks=100
