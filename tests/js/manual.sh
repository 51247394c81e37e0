#!/usr/bin/env bash
# The manual's models are real: each block that starts with a file's name runs as its commands say.
# shellcheck source=../js/lib.sh
source "$ROOT/tests/js/lib.sh"

manual=$ROOT/docs/javascript.md
awk '/^```/ {file = ""; is_first = /js$/; next} is_first {file = $2 ~ /\.js$/ ? $2 : ""; is_first = 0} file {print >file}' "$manual"
ln -s "$ROOT/model" model
count=0
while read -r line; do
    status=0
    [[ "$line" != *'# exit status '* ]] || status=${line##* }
    exits "$status" bash -c "$line"
    count=$((count + 1))
done < <(grep '^anyorder ' "$manual")
((count >= 5)) || fail "the manual's commands were not found"
