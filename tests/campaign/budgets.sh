#!/usr/bin/env bash
# A search that a signal stops, or whose runs do not end, is no pass and says why.
# shellcheck source=../campaign/campaigns.sh
source "$ROOT/tests/campaign/campaigns.sh"

cp "$ROOT/tests/campaign/depot.lua" .

# Any subcommand catches its signals before it starts a process.
has_child() { pgrep -P "$1" >/dev/null; }

# stopped SIGNAL SUBCOMMAND [FLAG...]
stopped() {
    env --default-signal=INT,HUP "$BIN/anyorder" "$2" depot.lua --json "${@:3}" >stdout 2>stderr &
    await has_child $!
    kill "-$1" $!
    ends_with 3 $!
    json_is '[.verdict, .interrupted] | join(" ")' 'inconclusive true'
}

for signal in INT TERM HUP; do stopped $signal check --time 1h; done
stopped TERM fuzz --runs 1000000000
stopped TERM sweep --time 1h --set bug=spin
exits 0 "$BIN/anyorder" fuzz depot.lua --shard 1/2 --seed 1 --runs 300 --out whole
stopped TERM fuzz --shard 2/2 --time 1h --out part
exits 3 "$BIN/anyorder" merge depot.lua whole part --out merged
says interrupted
exits 0 "$BIN/anyorder" fuzz depot.lua --shard 2/2 --seed 1 --runs 300 --out part
exits 0 "$BIN/anyorder" merge depot.lua whole part --out merged

"$BIN/anyorder" fuzz depot.lua --keep-going --time 1h --out killed >stdout 2>stderr &
await test -e killed/report.json
kill -KILL $!
ends_with 137 $!
same "$(jq -r .verdict killed/report.json)" inconclusive
exits 3 "$BIN/anyorder" merge depot.lua killed --out remains

nohup "$BIN/anyorder" fuzz depot.lua --engine random --seed 1 --runs 20000 --json >stdout 2>stderr &
await has_child $!
kill -HUP $!
ends_with 0 $!
json_is .runs 20000

# A run of these would take hours to reach the limit on events, so the test ends only if --time is kept.
endless() {
    exits 3 "$BIN/anyorder" "$1" depot.lua --time 1 "${@:2}"
    says settle_us
    never_says 'No fault fired'
}
for engine in random libfuzzer; do
    ! has_engine anyorder $engine || endless fuzz --set bug=spin --engine $engine
done
endless sweep --set bug=spin
mkdir -p seeds/depot/regressions inputs/depot/inputs
printf 'anyorder 1\nmodel depot\n' >seeds/depot/regressions/plain.order
endless check --set bug=spin --corpus seeds
head -c 16 /dev/zero >inputs/depot/inputs/0123456789abcdef
endless check --set bug=spin --corpus inputs --json
json_is .inputs_not_run 1
exits 3 "$BIN/anyorder" fuzz depot.lua --time 3 --set bug=spin-on-repeat --engine random --seed 1
says settle_us
