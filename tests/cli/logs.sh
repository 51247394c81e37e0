#!/usr/bin/env bash
# Command logs: written, replayed against their checkpoints, searched around and shrunk.
# shellcheck source=lib.sh
source "$ROOT/tests/support/lib.sh"

bank=$BIN/bank
exits 0 "$bank" run --write-log day.jsonl --write-snapshot night.jsonl --json
digest=$(json .digest)
same "$(sed -n 3p day.jsonl)" '{"time": "20ms", "node": "teller", "type": "Order", "arguments": {"id": 2, "amount": 200}, "fields": {"served": 2}}'
exits 0 "$bank" run --commands day.jsonl --json
json_is .digest "$digest"
exits 0 "$bank" fuzz --commands day.jsonl --runs 300 --seed 1

for id in 2 3 4; do
    echo "{\"time\": \"${id}5ms\", \"node\": \"vault\", \"fields\": {\"balance\": $((50 * id * (id + 1)))}}"
done >>day.jsonl
exits 0 "$bank" run --commands day.jsonl
exits 1 "$bank" run --commands day.jsonl --set bug=drift --json
json_is '.failures[0] | [.kind, .source, .diff[0].field, .diff[0].expected, .diff[0].actual] | join(" ")' 'diverged day.jsonl:10 vault.balance 600 601'
exits 1 "$bank" shrink --commands day.jsonl --set bug=drift --json
same "$(grep -c '^command\|^checkpoint' "$(json '.failures[0].file')")" 4

printf '%s\n' '{"time": "1s", "node": "teller", "type": "Order", "arguments": {"id": 9, "amount": 1}}' \
    '{"time": "end", "node": "vault", "fields": {"balance": 1501}}' >next.jsonl
exits 0 "$bank" run --commands night.jsonl --commands next.jsonl
exits 1 "$bank" run --commands next.jsonl

printf '\n%s\n' '{"time": "1s", "node": "teler", "type": "Order"}' >>next.jsonl
exits 2 "$bank" fuzz --commands next.jsonl
says 'next.jsonl:4: there is no node "teler"; did you mean "teller"?'
echo '{"time": "1s", "node": "teller", "type": "Order", "arguments": {"id": 9}}' >short.jsonl
exits 2 "$bank" run --commands short.jsonl
says 'short.jsonl:1' 'no argument "amount"'

# An id may use all 64 bits, and text may hold a NUL. Both are saved as they were written.
arguments='{"id": 18446744073709551615, "amount": 1, "note": "a\u0000b 18446744073709551614", "of": [9223372036854775808]}'
printf '%s\n' '{"workload": 18446744073709551615}' '{"node": "vault", "key": "k", "text": "a\u0000b"}' \
    "{\"time\": \"1s\", \"node\": \"teller\", \"type\": \"Order\", \"arguments\": $arguments, \"_span\": 9223372036854775809}" >wide.jsonl
exits 0 "$bank" run --commands wide.jsonl --write-log again.jsonl
exits 0 cat again.jsonl
says "$arguments" '"workload": 18446744073709551615' '"hex": "610062"'
exits 0 "$bank" fuzz --commands again.jsonl --runs 100 --seed 1
for change in 's/"teller"/"teller\\u0000x"/' 's/551615,/551616,/' 's/"1s"/18446744073709551615/'; do
    sed "$change" wide.jsonl >bad.jsonl
    exits 2 "$bank" run --commands bad.jsonl
    says bad.jsonl:3
done
cat >wide.lua <<'END'
local ao = require "anyorder"
return {name = "wide", setup = function()
    ao.add_node("a", function()
        local last = {}
        ao.fields(last)
        ao.on("Put", function(put) last.size, last.top = #put.note, put.id end)
    end)
end}
END
echo '{"time": "1s", "node": "a", "type": "Put", "arguments": {"id": 18446744073709551615, "note": "a\u0000b"},' \
    '"fields": {"size": 3, "top": 18446744073709551615}}' >put.jsonl
exits 0 "$BIN/anyorder" run wide.lua --commands put.jsonl
sed -i 's/615}}/614}}/' put.jsonl
exits 1 "$BIN/anyorder" run wide.lua --commands put.jsonl

# Ten thousand commands with one bad pair, which fails by itself or only in a race.
jq -nc 'range(1; 10001) | {time_us: (. * 1000), node: "teller", type: "Order",
    arguments: {id: ., amount: (if . == 2345 then 13 elif . == 7001 then -13 else 20 + . % 50 end)}}' >long.jsonl
pair=$'command   teller Order at 2.345s {"id": 2345, "amount": 13}\ncommand   teller Order at 7.001s {"id": 7001, "amount": -13}'
exits 1 "$bank" shrink --commands long.jsonl --set bug=pair --json
same "$(grep ^command "$(json '.failures[0].file')")" "$pair"
exits 1 "$bank" fuzz --commands long.jsonl --set bug=race --engine random --seed 1 --runs 100000 --json
same "$(grep ^command "$(json '.failures[0].file')")" "$pair"
json_is '.failures[0].fault_lines | join(";")' 'hold teller->vault Deposit #1 until teller->vault Deposit #2'
