# shellcheck shell=bash
# The planted bugs that need several faults to meet, for the tests and the benchmarks of the search.

# One line for each: its half, its model and its name. The search was tuned on the first half alone. Of the two
# systems or services in each style, that has the first by name.
deep_bugs() {
    local held_out=' rooms locks saga zones lockstep renewals item-mirror ' model seed half part
    for model in protocols systems card-routing coin-vault flash-sale item-mirror lockstep renewals; do
        for seed in "$ROOT/corpus/$model"/regressions/*.order; do
            part=$(sed -n 's/^scenario //p' "$seed")
            half=tuned
            [[ "$held_out" != *" $model "* && "$held_out" != *" $part "* ]] || half=held-out
            echo "$half $model $(basename -s .order "$seed")"
        done
    done
}

# Builds the services' programs in a copy, where deep_tool finds them.
build_services() {
    services=$PWD/services
    cp -r "$ROOT/model/services" "$services"
    exits 0 make -B -C "$services" "CC=$BIN/anyorder-cc"
}

# deep_tool MODEL SUBCOMMAND: sets `tool` to the words that run it.
deep_tool() {
    local file
    tool=("$BIN/$1" "$2")
    for file in "${services:-$ROOT/model/services}/$1".{lua,js}; do
        [[ ! -e "$file" ]] || tool=("$BIN/anyorder" "$2" "$file")
    done
}

# deep_search MODEL BUG: sets `tool` to the words that search for it, in its scenario.
deep_search() {
    deep_tool "$1" fuzz
    case $1 in
    raft) tool+=(--scenario "$2") ;;
    mahjong) tool+=(--set "bug=$2") ;;
    *) tool+=(--set "bug=$2" --scenario "$(sed -n 's/^scenario //p' "$ROOT/corpus/$1/regressions/$2.order")") ;;
    esac
}
