#!/usr/bin/env bash
# A pin excuses its own bug and nothing else.
# shellcheck source=../campaign/campaigns.sh
source "$ROOT/tests/campaign/campaigns.sh"

cp "$ROOT/tests/campaign/depot.lua" .

# pin CORPUS BUG [FAULT]
pin() {
    printf 'anyorder 1\nmodel depot\nscenario vans\n%s\n' "${3:-}" >pin.order
    exits 0 "$BIN/anyorder" keep depot.lua pin.order --known --corpus "$1" --set "bug=$2"
}

# check STATUS CORPUS BUGS [FLAG...]
check() {
    exits "$1" "$BIN/anyorder" check depot.lua --corpus "$2" --set "bug=$3" --seed 1 --runs 600 --json "${@:4}"
}

pin repeat van 'duplicate depot->van Carry #1 after 1ms'
for engine in random libfuzzer; do
    has_engine anyorder $engine || continue
    check 0 repeat van --engine $engine
    json_is '.known[0] | .count > 20 and .examined == .count' true
    # The same line and the same kind of fault, in another scenario, and beside the pinned bug in one.
    for scenario in bikes mixed; do
        check 1 repeat van,bike --engine $engine --scenario $scenario
        json_is '.failures[0].fault_lines | length == 1 and (.[0] | contains("depot->bike"))' true
    done
    check 1 repeat van,count --engine $engine
    json_is '.failures[0].kind' diverged
done

exits 1 "$BIN/anyorder" fuzz depot.lua --keep-going --corpus repeat --set bug=van,bike --seed 1 --runs 600 --out both --json
json_is '[.failures[].fault_lines[] | contains("depot->bike")] | length > 0 and all' true
json_is '.known[0].count > 0' true

# No run gets past these, in a handler or at the end, so the other bug cannot show.
for bug in always audit; do
    pin $bug $bug
    check 3 $bug $bug,count
    says 'what lies behind it was not tested'
done

# The first release counted failures for a pin that it had only sampled.
exits 0 "$BIN/anyorder" fuzz depot.lua --keep-going --corpus repeat --set bug=van --seed 1 --runs 300 --out sampled
jq 'del(.summary.unexplained) | .known[0].examined = 1' sampled/campaign.json >old.json
mv old.json sampled/campaign.json
exits 3 "$BIN/anyorder" merge depot.lua sampled --out merged --json
json_is '.runs_unexplained == .known[0].count - 1' true
exits 0 "$BIN/anyorder" fuzz depot.lua --keep-going --corpus repeat --set bug=van --seed 1 --runs 300 --out sampled
says 'only looked alike'
