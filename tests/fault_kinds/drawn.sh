#!/usr/bin/env bash
# An engine draws each of a host's kinds, and finds the bug that needs it.
# shellcheck source=../support/lib.sh
source "$ROOT/tests/support/lib.sh"

has_engine toy "$1" || skip "$1 is not built"
for bug in garble tilt shorten choose; do
    exits 1 "$BIN/toy" fuzz --engine "$1" --seed 1 --runs 5000 --set bug=$bug --json
    json_is '.failures[0].fault_lines | map(split(" ")[0]) | @csv' "\"$bug\""
done
exits 0 "$BIN/toy" fuzz --engine "$1" --seed 1 --runs 2000 --json
json_is '[.faults_fired | .garble, .tilt, .shorten, .unplug, .choose] | min > 50' true
[[ "$1" == random ]] || exit 0

# A marker, and one record for the first extra kind at the first arrival. Without the marker, 14 is a context.
marker='\xffanyorder\0\0'
record='\x0e\0\0\0\0\0\0\0\0\x06\0\0'
printf '%b' "$marker\x02$record" >marked
exits 1 "$BIN/toy" replay marked --set bug=garble --json
json_is '.failures[0].fault_lines[]' 'garble sensor->meter Reading #1 in bit 7'
printf '%b' "$record" >unmarked
exits 0 "$BIN/toy" replay unmarked --set bug=garble
says '0 faults'
printf '%b' "$marker\x09$record" >later
exits 2 "$BIN/toy" replay later
says 'version 9' upgrade
