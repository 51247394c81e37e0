#!/usr/bin/env bash
# Reports, traces and the debugger tell what happened and where.
# shellcheck source=lib.sh
source "$ROOT/tests/support/lib.sh"

seeds=$ROOT/corpus/mahjong/regressions
exits 1 "$BIN/mahjong" replay "$seeds/two-channels.order" --set bug=two-channels
says 'token applied twice: settlement' 'gs/settlements.c:' 'FAULT hold PS->GS TakeOut #1 until SCENE->GS Settle #3' 'Settle #3 from SCENE' \
    'TakeOut #1 from PS' ' again' '...  (' 'It passes without that fault' 'passing  at' "replay $seeds/two-channels.order --set bug=two-channels"
(($(wc -l <stdout) < 120)) || fail "a long run was not folded"

exits 1 "$BIN/mahjong" replay "$seeds/refund-twice.order" --set bug=refund-twice --trace --json
json_is '[.results[0].trace[].kind] | unique | contains(["handle", "send", "lost", "timer", "commit", "crash", "recover", "token", "random", "state", "fault", "store"])' true
json_is '.results[0].trace | map(select(.kind == "send")) | all(.source | test("model/mahjong/.*[.]c:[0-9]+$"))' true
# Every message that is handled names the step that sent it.
# shellcheck disable=SC2016
json_is '.results[0].trace | (map(select(.kind == "send") | {(.event.name): .step}) | add) as $sent
    | map(select(.kind == "handle" and .event.kind == "message")) | length > 100 and all(.cause == $sent[.event.name])' true

exits 1 "$BIN/shop" fuzz --engine random --seed 1 --json
file=$(json '.failures[0].file')
before=$(cksum findings/*/*.order)
exits 1 "$BIN/shop" shrink findings/token-twice-sale/found.order
exits 1 "$BIN/shop" shrink "$file"
same "$(cksum findings/*/*.order)" "$before"

exits 2 "$BIN/shop" replay "$file" --break 'till->ledger Pay #9'
says 'no handler runs for'
for event in 5 'till->ledger Pay #1.2'; do
    printf 'backtrace 1\nprint current_world->clock->now_us\n' | "$BIN/shop" replay "$file" --break "$event" >stdout 2>stderr
    says 'Temporary breakpoint 1, ' 'pay (node='
    grep -qE '= 21000$' stdout || fail "it stopped at another step"
done

has_engine shop libfuzzer || exit 0
exits 1 "$BIN/mahjong" replay "$seeds/two-channels.order" --set bug=two-channels --stacks
says 'in send_debt ' 'in on_game_result '
