#!/usr/bin/env bash
# In drawn worlds, the order of events that a drawn legal schedule gives is found by `fuzz` and by `sweep`.
# Usage: reach.sh FAULTS FIRST_WORLD WORLDS [KIND], where one of the faults must be of that KIND
# shellcheck source=../support/lib.sh
source "$ROOT/tests/support/lib.sh"
faults=$1 kind=${4:-} tool=$BIN/drawn-world

# Sets `order` from a schedule that is legal, fires in full and changes what some node sees.
draw_order() {
    local draw plain
    plain=$("$tool" run --set "world=$world" | sed -n 's/^PASS.*, outcome //p')
    for draw in {1..8}; do
        printf 'anyorder 2\nmodel drawn-world rules 1\n' >drawn.order
        "$tool" run --set "world=$world" --set "draw=$((world * 10 + draw))" --set "faults=$faults" --set "kind=$kind" >story
        sed -n 's/^ *drawn: \(.\)/\1/p' story | awk '!seen[$0]++' >>drawn.order
        grep -q "^$kind" drawn.order || return 1
        "$tool" replay drawn.order --set "world=$world" --strict >stdout 2>stderr || continue
        order=$(sed -n 's/^PASS.*, outcome //p' stdout)
        [[ "$order" == "$plain" ]] || return 0
    done
    return 1
}

planted=0 found=0 missed=()
# Exit status 3 is honest, but is no find.
search() {
    local status=0
    "$tool" "$@" --set "world=$world" --set "bug=$order" >stdout 2>stderr || status=$?
    ((status == 1 || status == 3)) || missed+=("$1 gave $status in world $world for order $order: $(tail -n +3 drawn.order | paste -sd ';')")
    found=$((found + (status == 1)))
}

for ((world = $2; world < $2 + $3; world++)); do
    draw_order || continue
    planted=$((planted + 1))
    search fuzz --engine random --seed 1 --runs 1000000
    search sweep --faults "$faults" --strict --runs 2000000
done
echo "$planted orders planted in $3 worlds; $found finds by the two searches"
((${#missed[@]} == 0)) || fail "$(printf '\n%s' "${missed[@]}")"
# Few worlds allow a given kind, and have an order that it changes.
fewest=$(($3 / 2 + 1))
[[ -z "$kind" ]] || fewest=5
((planted >= fewest && found * 10 >= planted * 18)) || fail "too few were planted or found"
