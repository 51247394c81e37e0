#!/usr/bin/env bash
# A program's death is a finding at its own line, and what is not simulated is a mistake.
# shellcheck source=../program/lib.sh
source "$ROOT/tests/program/lib.sh"

build endings
line_of() {
    grep -nE "/\* (.* )?$1( .*)? \*/" endings.c | tail -n 1 | cut -d: -f1
}
finds() {
    exits 1 "${3:-anyorder}" run endings.lua --set "way=$1" --json
    json_is '.failures[0].property' "$2"
    json_is '.failures[0].source | sub(".*/"; "")' "endings.c:$(line_of "$1")"
}

for tool in anyorder plain; do
    finds assert assertion $tool
    finds abort ABRT $tool
    finds twice double-free $tool
    finds signal USR1 $tool
    finds status 'exit 3' $tool
    says 'last words'
    for call in mkfifo fork exec; do
        exits 2 $tool run endings.lua --set way=$call
        says "server calls $call" "endings.c:$(line_of $call) in main"
    done
done
exits 2 anyorder fuzz endings.lua --set way=mkfifo --runs 10
exits 1 plain run endings.lua --set way=null
says SEGV
exits 1 anyorder run endings.lua --set way=loop --timeout 1 --json
json_is '.failures[0].kind' hang
if is_sanitized; then
    finds null SEGV
    finds freed heap-use-after-free
    for place in heap stack global; do finds $place $place-buffer-overflow; done
    finds overflow signed-integer-overflow
    exits 0 anyorder run endings.lua --set way=overflow --set tolerate=signed-integer-overflow
    exits 1 anyorder run endings.lua --set way=overflow --set tolerate=misaligned-pointer-use
fi
exits 2 anyorder run endings.lua --set tolerate=signed-intger-overflow
says 'did you mean "signed-integer-overflow"'

exits 0 anyorder run endings.lua --set way=deadlock
exits 1 anyorder fuzz endings.lua --set way=deadlock --seed 1 --runs 5000
says 'stuck: deadlock' 'thread 1 waits in pthread_mutex_lock' 'thread 2 waits' "endings.c:$(line_of deadlock) in lock_both"

exits 1 anyorder run endings.lua --set on_exit=fail
says 'exited with status 0'
exits 0 anyorder run endings.lua --set way=status --set on_exit=stop
exits 0 anyorder run endings.lua --set way=again --set on_exit=restart
says 'start #2'
exits 0 anyorder run endings.lua --set way=handles --set signal=SIGTERM
says 'leaving after 15' stops
exits 0 anyorder run endings.lua --set way=waits --set signal=SIGKILL
says stops

exits 0 anyorder doctor endings.node --json
json_is '.programs[0].functions | sort | join(" ")' 'execl mkfifo'
head -c 3000 endings.node >cut.node
: >empty.node
for file in none.node cut.node empty.node endings endings.c .; do
    exits 2 anyorder run endings.lua --set "file=$file"
    says endings.lua:5 "$file"
    exits 2 anyorder doctor "$file"
done
