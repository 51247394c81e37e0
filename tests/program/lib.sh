# shellcheck shell=bash
# What the tests of programs share.
# shellcheck source=../support/lib.sh
source "$ROOT/tests/support/lib.sh"

PATH=$BIN:$PATH
here=$ROOT/tests/program

# A tool with no other builds beside it runs a program's plain code.
mkdir "$scratch/alone"
cp "$BIN/anyorder" "$scratch/alone/plain"
PATH=$scratch/alone:$PATH

is_sanitized() {
    [[ -x "$BIN/anyorder-native-sanitized" ]]
}

# build NAME [FLAG...]: copies that source here with the model of the same name, and builds it.
build() {
    cp "$here/$1".{c,lua} .
    exits 0 anyorder-cc -O1 "$1.c" -o "$1" "${@:2}"
}

# example NAME [FOLDER]: copies that example here without what has been built in it, and builds it with its own Makefile.
example() {
    cp -r "$ROOT/model/$1" .
    exits 0 make -B -C "$1/${2:-}" CC=anyorder-cc
    never_says warning
}

# schedule MODEL LINE...: writes the file schedule.order.
schedule() {
    printf '%s\n' 'anyorder 2' "model $1 rules 1" 'scenario default' "${@:2}" >schedule.order
}

# What the programs of the last run printed.
printed() {
    json '.results[0].trace[] | select(.kind == "log") | .text | ltrimstr("log: ")'
}

# shrinks_to PATTERN: the last search found one failure, which has one fault, and that matches.
shrinks_to() {
    json_is '.failures | map(.faults) | tostring' '[1]'
    [[ "$(json '.failures[0].fault_lines[0]')" =~ $1 ]] || fail "the fault does not match $1"
}
