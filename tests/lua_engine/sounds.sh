#!/usr/bin/env bash
# Sounds start, stop and end on the virtual clock, and their mistakes are named.
# shellcheck source=../lua/lib.sh
source "$ROOT/tests/lua/lib.sh"

exits 0 "$anyorder" test "$ROOT/tests/lua_engine/sounds.lua" --json
json_is .runs 6

while IFS='~' read -r code message; do
    node_model "local screen = require 'anyorder.screen'; $code"
    refused 'model.lua:3' "$message"
done <<'END'
screen.sound("a", {length_us = 0})~above 0, not 0
screen.sound("a", {length_us = 1.5})~a whole number of microseconds
screen.sound_lengths_us.a = "1s"; screen.play("a")~not 1s
screen.sound("a", 300)~settings are a table
screen.sound("a", {lenght_us = 1})~did you mean "length_us"
screen.sound("a", {loop = "false"})~true or false
screen.sound("a"):on("ended", print)~did you mean "end"
screen.sound("a"):on("stop", 1)~must be a function
screen.play("a"):on("end", print)~has no length
END
