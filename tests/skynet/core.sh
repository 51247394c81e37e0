#!/usr/bin/env bash
# skynet's core: its modules, the orders that it gives, its errors, crashes and config files.
# shellcheck source=../program/lib.sh
source "$ROOT/tests/program/lib.sh"

cp -r "$ROOT"/tests/skynet/{core.lua,services} "$ROOT/model/lobby/small_skynet" .
mkdir inner
printf '\xef\xbb\xbfinclude "inner/paths"\r\nharbor = 0\r\n' >config
echo 'include "more"' >inner/paths
cp "$ROOT/model/lobby/game/config" inner/more
echo 40 >boots

for boots in once always; do
    for scenario in packing services mysql tolerated; do
        exits 0 anyorder run core.lua --scenario $scenario --set boots=$boots --trace
        says 'handles command Try #1'
    done
done
says 'attempt to index a nil value'
exits 1 anyorder run core.lua --scenario error --json
json_is '.failures[0].source' services/echo.lua:23
never_says anyorder.skynet
exits 2 anyorder run core.lua --scenario missing
says "module 'no_such_module' not found" c_modules
exits 2 anyorder run core.lua --scenario in-c
says 'the service "gate" is in C'
exits 2 anyorder run core.lua --scenario mysql --set 'sql=SELECT DATE_FORMAT(NOW(), 1)'
says DATE_FORMAT
exits 1 anyorder fuzz core.lua --scenario waits --seed 1 --runs 500 --json
json_is '.failures[0] | .kind + " " + .property' 'stuck Try'

# A message that is sent later may be overtaken by what an earlier one leads to. Nothing overtakes the first.
exits 0 anyorder fuzz core.lua --scenario orders --engine random --seed 1 --runs 3000 --json
json_is '.outcomes | keys | join(" ")' '123 132'

heard() {
    printf '%s\n' 'anyorder 2' 'model core rules 1' 'scenario crashes' "${@:2}" >schedule.order
    exits 0 anyorder replay core.lua schedule.order --trace
    says "heard $1"
}
heard 41
heard 41 'maybe game boot #1'
heard 42 'crash game at 10ms for 10ms'
same "$(cat boots)" 40

while IFS='|' read -r text message; do
    echo "$text" >config
    exits 2 anyorder run core.lua --scenario packing
    says "$message"
done <<'END'
start = |config:2:
root = "$NOWHERE"|$NOWHERE
include "none"|cannot read none
include "config"|includes itself
harbor = {}|sets harbor to a table
harbor = 0|lualib/loader.lua
END
