#!/usr/bin/env bash
# Names with markup, quotes or Chinese are text in every output.
# shellcheck source=lib.sh
source "$ROOT/tests/support/lib.sh"

mkdir "it's 目录"
exits 1 "$BIN/specimen" fuzz --engine random --seed 1 --set case=names --out "it's 目录/\$(touch gotcha)" --json --junit results.xml --html page.html
json_is '.failures[0].property' "/余额 <b>\"'"
json_is '.failures[0].diff[0].field' "东家 \"1\"./余额 <b>\"'"
json_is '.failures[0].file' "it's 目录/\$(touch gotcha)/diverged-余额-b/shrunk.order"
json_is '.failures[0].fault_lines[0]' "duplicate \"<script>alert('x')</script>\"->\"东家 \\\"1\\\"\" \"付款 & \$(touch gotcha)\" #1 after 1ms"
says "付款 & \$(touch gotcha) #1 from <script>alert('x')</script>"
never_says $'\033'
iconv -f UTF-8 -t UTF-8 stderr >/dev/null || fail "the report is not UTF-8"
xmllint --xpath 'string(//failure)' results.xml | grep -qF "<script>alert('x')</script>" || fail "the XML lost the name"
! grep -qF '<script>alert' page.html || fail "a name became markup"

file=$(json '.failures[0].file')
exits 1 bash -c "$(json '.failures[0].replay') --trace --json"
json_is '.results[0].trace | map(select(.kind == "send"))[0].event.to' '东家 "1"'
exits 0 "$BIN/specimen" keep "$file" --known
exits 0 "$BIN/specimen" replay corpus/specimen/regressions/diverged-余额-b.order --strict
exits 0 "$BIN/specimen" share "$file"
exits 1 "$BIN/specimen" replay "$(cat stdout)"
[[ ! -e gotcha ]] || fail "a name was run as a command"
