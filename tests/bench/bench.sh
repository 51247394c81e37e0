# shellcheck shell=bash
# What the parts of scripts/bench share.
# shellcheck source=../support/lib.sh
source "$ROOT/tests/support/lib.sh"
# shellcheck source=../support/deep_bugs.sh
source "$ROOT/tests/support/deep_bugs.sh"

row() {
    local IFS='|'
    local cells="$*"
    echo "| ${cells//|/ | } |"
}

heading() {
    row "$@"
    printf '|---%.0s' "$@"
    echo '|'
}

# calculate EXPRESSION: to three significant digits.
calculate() {
    jq -n "($1) as \$x | if \$x == 0 then 0 else (\$x | log10 | floor - 2) as \$e |
        if \$e < 0 then (\$x * pow(10; -\$e) | round) / pow(10; -\$e) else (\$x / pow(10; \$e) | round) * pow(10; \$e) end end"
}

# The median of the numbers on standard input.
median() {
    jq -s 'sort | .[length / 2 | floor]'
}

# rate FIELD TOOL ARGUMENT...: that field of a passing search, for each second of CPU time in all its processes.
rate() {
    local field=$1 TIMEFORMAT='%U + %S' seconds
    shift
    seconds=$({ time exits 0 taskset -c 0 "$@" --json; } 2>&1)
    json ".$field / ($seconds)"
}

# stand_in MODEL PROGRAM: prints a copy of the model's tool that has this program as its libFuzzer target.
stand_in() {
    mkdir "$scratch/$2"
    cp "$BIN/$1" "$BIN/$1-sanitized" "$scratch/$2"
    cp "$BIN/$2" "$scratch/$2/$1-libfuzzer"
    echo "$scratch/$2/$1"
}

# tool MODEL SUBCOMMAND ARGUMENT...: for a model in C or in Lua.
tool() {
    local file=$ROOT/model/$1/model.lua
    [[ -e "$file" ]] || file=$ROOT/model/recipes/$1.lua
    if [[ -e "$file" ]]; then "$BIN/anyorder" "$2" "$file" "${@:3}"; else "$BIN/$1" "${@:2}"; fi
}

# planted MODEL: the bugs that a schedule can show, one on a line.
planted() {
    basename -s .order "$ROOT/corpus/$1"/regressions/*.order
}

# shortest MODEL BUG: how many faults its committed seed has.
shortest() {
    grep -cvE '^(#|$|(anyorder|model|scenario|workload|expect|set|commands?|checkpoint|store) )' "$ROOT/corpus/$1/regressions/$2.order" || true
}

# on_each_core FUNCTION: calls it with the words of each line of standard input, as many at once as there are
# cores, each on its own core and in its own folder. The output keeps the order of the lines.
on_each_core() {
    local lines core at words jobs workers=()
    mapfile -t lines
    jobs=$(mktemp -d -p "$scratch")
    for ((core = 0; core < $(nproc); core++)); do
        (
            taskset -cp "$core" "$BASHPID" >/dev/null
            for at in "${!lines[@]}"; do
                mkdir "$jobs/$at" 2>/dev/null || continue
                read -ra words <<<"${lines[at]}"
                cd "$jobs/$at" && scratch=$PWD "$1" "${words[@]}" >result
            done
        ) &
        workers+=($!)
    done
    for core in "${workers[@]}"; do wait "$core"; done
    for at in "${!lines[@]}"; do cat "$jobs/$at/result"; done
}
