#!/usr/bin/env bash
# Each bug of the examples is found, shrunk to the fewest faults or commands, and named by its line. The mends are quiet.
# shellcheck source=../js/lib.sh
source "$ROOT/tests/js/lib.sh"

cp -r "$ROOT"/model/{garden,cart,webhook} .
while IFS='|' read -r model bug faults commands file code; do
    found "$model" --set "bug=$bug"
    json_is '.failures[0] | "\(.faults) \(.commands) \(.source)"' "$faults $commands $file:$(grep -nF "$code" "$file" | cut -d: -f1)"
    shrunk=$(json '.failures[0].file')
    exits 1 anyorder replay "$model" "$shrunk"
    exits 0 anyorder replay "$model" "$shrunk" --set bug=
done <<'END'
garden/garden.js|hidden-variable|0|5|garden/garden.html|state.coins += CROP_PRICE + harvestsInARow
garden/garden.js|clock-in-rule|0|3|garden/garden.html|plant.growth +=
garden/garden.js|career-twice|0|5|garden/garden.html|localStorage.setItem("career"
garden/garden.js|save-forgets|0|5|garden/garden.html|{growth: headStart
cart/model.js|late-answer|1|2|cart/cart.js|if (response.ok)
webhook/model.ts|race|1|1|webhook/server.ts|await wallet.credit
END
found garden/garden.js --set bug=clock-in-rule
says "the command read Date.now() at garden/garden.html:$(grep -n 'Date.now() % 3' garden/garden.html | cut -d: -f1)"

quiet garden/garden.js 200 --strict
quiet cart/reducer.js 200 --strict
quiet cart/model.js 500 --strict
quiet webhook/model.ts 500 --strict
json_is '[.faults_fired | .drop, .duplicate, .lag] | min > 0' true
