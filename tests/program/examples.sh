#!/usr/bin/env bash
# The examples on libuv and nng.
# shellcheck source=../program/lib.sh
source "$ROOT/tests/program/lib.sh"

exits 1 purse fuzz --seed 1 --runs 5000 --json
json_is '.failures[0].kind' token-twice
shrinks_to '^switch '
exits 0 purse fuzz --set fixed=1 --seed 1 --runs 2000

example payout
exits 1 anyorder fuzz payout/payout.lua --seed 1 --runs 5000 --json
shrinks_to .
json_is '.failures[0].property' each-once
# The portfolio goes on to find the hangs of nng 1.5.2 itself.
exits 0 anyorder fuzz payout/payout.lua --set fixed=1 --strategy uniform --seed 1 --runs 1000
