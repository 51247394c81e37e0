#!/usr/bin/env bash
# The Lua API for programs is a promise: a model that uses all of it keeps its digest.
# shellcheck source=../program/lib.sh
source "$ROOT/tests/program/lib.sh"

cp "$ROOT"/tests/lua/frozen/{greeter.c,machine_api.*} .
exits 0 anyorder-cc greeter.c -o greeter
grep -q '^expect digest' machine_api.order || fail "the schedule pins no digest"
exits 0 anyorder replay machine_api.{lua,order} --strict --trace
says 'hello!' 'NAME ada' greeting source
