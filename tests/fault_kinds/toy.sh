#!/usr/bin/env bash
# A host's kinds of fault are parsed, printed, kept to the contract, swept and shrunk.
# shellcheck source=../support/lib.sh
source "$ROOT/tests/support/lib.sh"

order() { printf '%s\n' 'anyorder 2' 'model toy rules 1' "$@" >given.order; }

lines=('tilt meter by 2 at 50ms for 1s' 'garble sensor->meter Reading #1 in bit 3' 'lag sensor->meter Reading #1 by 1ms'
    'shorten meter read #2 by 39' 'choose meter route #2 = 3' 'unplug meter after read #2 for 20ms')
order 'TILT meter  BY 2 at 0.05s for 1s' "${lines[2]}" "${lines[1]}" "${lines[3]}" 'choose meter route #2=3' "${lines[5]}"
exits 0 "$BIN/toy" replay given.order --strict --trace --json
json_is '.results[0].trace[] | select(.kind == "fault").text' "$(printf '%s\n' "${lines[@]}")"
json_is '[.results[0].trace[] | select(.kind == "recover") | .fault.kind, .time_us] | @csv' '"unplug",221000'

# A file and a token have the lowest version that can say them.
exits 0 "$BIN/toy" share given.order
says ao2.1.
exits 0 "$BIN/toy" replay "$(cat stdout)" --strict
order 'lag sensor->meter Reading #1 by 1ms'
exits 0 "$BIN/toy" share given.order
says ao1.1.
sed -i 's/anyorder 2/anyorder 3/' given.order
exits 2 "$BIN/toy" replay given.order
says 'format version 3' upgrade

order 'garble sensor->meter Reading #1 in bit 9'
exits 2 "$BIN/toy" replay given.order
says 'given.order:3: a value must be from 1 to 8'
order 'garbel sensor->meter Reading #1 in bit 1'
exits 2 "$BIN/toy" replay given.order
says 'did you mean "garble"'
order 'choose meter route #1 = 4'
exits 3 "$BIN/toy" replay given.order --strict
says 'the choice had fewer answers'

while IFS='|' read -r line lack; do
    order "$line"
    exits 2 "$BIN/toy" replay given.order --set allow=none
    says 'given.order:3: ' "it would need $lack"
done <<'LINES'
garble sensor->meter Reading #1 in bit 1|AO_GARBLE on the link
tilt meter by 1 at 1s for 1s|AO_TILT on the node
shorten meter read #1 by 1|AO_SHORT_READS on the node
unplug meter after read #1 for 1s|AO_CRASH on the node
LINES
exits 0 "$BIN/toy" fuzz --engine random --seed 1 --runs 2000 --set allow=none --set bug=garble,tilt,shorten,unplug --json
json_is '[.faults_fired | .garble, .tilt, .shorten, .unplug] | add // 0' 0
json_is '.faults_not_allowed[-4:] | @csv' '"garble","tilt","shorten","unplug"'

# Three readings, each with 8 bits, 39 shortenings and 3 routes.
exits 0 "$BIN/toy" sweep --lags 1ms --downtimes 1s --json
json_is '[.faults_fired | .garble, .shorten, .choose, .unplug] | @csv' 24,117,9,3
json_is '.faults_fired.tilt' $((9 * 4))
for bug in garble tilt shorten choose; do
    exits 1 "$BIN/toy" sweep --set bug=$bug --json
    json_is '.failures[0].fault_lines | map(split(" ")[0]) | @csv' "\"$bug\""
done

# Values and lengths end at the least that fail, and what does not matter goes.
shrinks() {
    order "${@:3}" 'lag sensor->meter Reading #3 by 1ms'
    exits 1 "$BIN/toy" shrink given.order --set "bug=$1" --json
    json_is '.failures[0].fault_lines[]' "$2"
    same "$(head -n 1 "$(json '.failures[0].file')")" 'anyorder 2'
}
shrinks garble 'garble sensor->meter Reading #2 in bit 5' 'garble sensor->meter Reading #2 in bit 8' 'shorten meter read #1 by 2'
shrinks shorten 'shorten meter read #3 by 5' 'shorten meter read #3 by 37'
shrinks choose 'choose meter route #1 = 2' 'choose meter route #2 = 3'
shrinks tilt 'tilt meter by 3 at 100ms for 2ms' 'tilt meter by 9 at 99321us for 4321ms'
