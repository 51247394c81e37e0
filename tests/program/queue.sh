#!/usr/bin/env bash
# Each bug of the job server is found and shrinks to the one fault that it needs. Without them, it is quiet.
# shellcheck source=../program/lib.sh
source "$ROOT/tests/program/lib.sh"

example queue server
! grep -ri anyorder queue/server --include=Makefile --include='*.[ch]' || fail "the server knows of anyorder"
while read -r bug fault; do
    exits 1 plain fuzz queue/queue.lua --set "bug=$bug" --seed 1 --runs 20000 --out "$bug" --json
    shrinks_to "^($fault) "
    exits 1 anyorder replay queue/queue.lua "$(json '.failures[0].file')"
done <<'END'
two-commits kill|disk_error|disk_full
no-sync power
whole-reads short
only-eof reset
full-is-fine disk_full
lock-let-go switch
END
exits 1 plain fuzz queue/queue.lua --set bug=two-commits --set allow=crash --seed 1 --runs 20000 --json
shrinks_to '^kill '

exits 0 anyorder fuzz queue/queue.lua --engine random --seed 1 --runs 3000 --strict --json
json_is '[.faults_fired | .crash, .kill, .power, .keep, .tear, .reset, .short, .switch, .disk_full, .disk_error] | min > 0' true
