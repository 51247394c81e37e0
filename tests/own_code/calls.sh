#!/usr/bin/env bash
# Node code may call only what is simulated or pure, whichever way it is linked, and sees nothing of the environment.
# shellcheck source=../own_code/guard.sh
source "$ROOT/tests/own_code/guard.sh"

exits 0 "$BIN/c-calls" run --set case=ordinary
says 'out: ordinary 256' 'error: No such file' 'descriptor: ordinary 256'
exits 0 "$BIN/c-calls" run --set case=vouched
exits 0 env TZ=XYZ-9 LC_ALL=C.UTF-8 INHERITED=1 "$BIN/c-calls" fuzz --set case=environment --seed 1 --runs 20

for function in unlinkat renameat2 truncate64 __open_2 chmod syscall dlsym remove dprintf sysconf raise; do
    refuses "$BIN/c-calls" $function "A called $function()"
done
refuses "$BIN/c-calls" stdin 'the standard input is not simulated'
# One message has them all, and nothing that is allowed.
same "$(sed -n 's/.*not simulated either: //p' stderr | tr -d ' ')" \
    '__open_2(),chmod(),dlsym(),remove(),renameat2(),syscall(),truncate64(),unlinkat()'

for engine in random libfuzzer afl; do
    has_engine c-calls $engine || continue
    exits 2 "$BIN/c-calls" fuzz --set case=unlinkat --engine $engine --seed 1 --runs 20
    says 'A called unlinkat(), and files are not simulated'
    exits 0 "$BIN/libraries" fuzz --set case=ordinary --engine $engine --seed 1 --runs 50
done
touch models-first models-second
exits 0 "$BIN/libraries" run --set case=ordinary
same "$(find . -name 'models-*')" ''
for way in object archive linked indirect shared inner; do
    refuses "$BIN/libraries" $way 'A called unlink()'
done
refuses "$BIN/libraries" loose 'A called tower_remove()'
