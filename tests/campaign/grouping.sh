#!/usr/bin/env bash
# A campaign goes on past failures, reports five bugs that are on at once, and resumes.
# shellcheck source=../campaign/campaigns.sh
source "$ROOT/tests/campaign/campaigns.sh"

bugs=(two-channels dedupe-in-memory watermark-skips ack-before-commit double-popup)
all=$(IFS=, && echo "${bugs[*]}")
exits 1 "$BIN/mahjong" fuzz --keep-going --engine random --set "bug=$all" --seed 1 --runs 60000 --out five --json
json_is '.runs == 60000 and (.failures | length <= 10 and all(.shrunk and .count > 0))' true
mapfile -t files < <(json '.failures[].file')
for bug in "${bugs[@]}"; do
    exits 1 "$BIN/mahjong" replay "${files[@]}" --set "bug=$bug"
done
is_whole "$BIN/mahjong" five
for file in "${files[@]}"; do
    grep -qF "href=\"$(basename "${file%/*}")/trace.html\"" five/report.html || fail "the report does not link $file"
done
grep -q '<svg' five/report.html || fail "the report has no plot"
same "$(xmllint --xpath 'count(//failure)' five/junit.xml)" "${#files[@]}"

exits 1 "$BIN/mahjong" fuzz --keep-going --engine random --set "bug=$all" --seed 1 --runs 100 --out five --json
json_is .runs 60100
says 'resuming after 60,000 runs'
exits 2 "$BIN/mahjong" fuzz --keep-going --runs 100 --out five
says 'another model, rules or options'
