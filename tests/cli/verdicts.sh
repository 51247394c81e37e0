#!/usr/bin/env bash
# A pass must mean something, and a model that does not repeat itself is told so.
# shellcheck source=lib.sh
source "$ROOT/tests/support/lib.sh"

fuzz() {
    local status=$1 case=$2
    shift 2
    exits "$status" "$BIN/specimen" fuzz --engine random --seed 1 --runs 1000 --set "case=$case" --json "$@"
}

fuzz 0 prints --require-reached --junit results.xml
json_is '[.verdict, .runs, (.failures | length)] | join(" ")' 'pass 1000 0'
says 'no failure in 1,000 runs' 'not allowed  drop, duplicate, crash, pause, late timers' '1 of 1 reached'
same "$(xmllint --xpath 'string(//testsuite/@failures)' results.xml)" 0
[[ ! -e findings ]] || fail "a pass left a folder"
exits 0 "$BIN/specimen" run --set case=prints
says 'hello from the model'

fuzz 3 silent
json_is .verdict inconclusive
says 'No fault fired'
fuzz 3 unapplied
says 'No "coin" token was ever applied'
fuzz 3 flood --runs 20
says 'max_events'
exits 3 "$BIN/specimen" run --set case=flood

fuzz 0 unreached
json_is '.unreached[]' third
fuzz 1 unreached --require-reached
json_is '.failures[0] | [.kind, .property, .file == null] | join(" ")' 'unreached third true'

for case in global clock; do
    fuzz 1 $case
    json_is '.failures[0] | [.kind, .faults] | join(" ")' 'nondeterministic 0'
    says 'The first event that differs' 'B mark 0 ->'
    exits 1 "$BIN/specimen" replay "$(json '.failures[0].file')" --json
    json_is '.failures[0].kind' nondeterministic
done
fuzz 1 late-global
json_is '.failures[0].kind' nondeterministic
says 'passes in a fresh process' 'few runs'
