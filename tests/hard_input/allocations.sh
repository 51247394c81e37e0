#!/usr/bin/env bash
# Each allocation of a run or a shrink fails in turn: the result is right, or the error names the cause. Nothing crashes
# or leaks. Usage: allocations.sh run|shrink tool|worker [STRIDE]
# shellcheck source=../support/lib.sh
source "$ROOT/tests/support/lib.sh"

printf 'anyorder 1\nmodel shop\nduplicate till->ledger Pay #1 after 37ms\nlag till->ledger Pay #2 by 1ms\n' >twice.order
command=(run) usual=0 result='balance 100 -> 200'
[[ "$1" == run ]] || command=(shrink twice.order) usual=1 result='2 faults to 1'

for ((at = 1; ; at += ${3:-1})); do
    rm -rf failed findings
    status=0
    FAIL_AT=$at FAIL_IN=$2 "$BIN/shop-failing" "${command[@]}" >stdout 2>stderr || status=$?
    output=$(<stdout)$(<stderr)
    [[ "$output" != *Sanitizer* ]] || fail "allocation $at"
    [[ -e failed ]] || break
    [[ "$status" == 2 && "$output" == *memory* || "$status" == "$usual" && "$output" == *"$result"* ||
        "$status" == "$usual" && "$output" == *'may not be the shortest'*memory* ]] ||
        fail "exit status $status at allocation $at"
done
same "$status" "$usual"
((at > 20)) || fail "only $at allocations were made to fail"
echo "it makes fewer than $at allocations"
