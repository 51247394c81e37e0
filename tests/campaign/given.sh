#!/usr/bin/env bash
# The tool loses and ignores nothing that it is given, and says what a failure needs.
# shellcheck source=../campaign/campaigns.sh
source "$ROOT/tests/campaign/campaigns.sh"

cp "$ROOT/tests/campaign/depot.lua" .

exits 1 "$BIN/anyorder" fuzz depot.lua --set bug=unlucky --engine random --seed 1 --runs 5000 --json
workload=$(sed -n 's/^workload //p' "$(json '.failures[0].file')")
json_is '.failures[0].workload' "$workload"
says "workload $workload" 'no fault at all'
exits 1 bash -c "$(sed -n 's/^   run  *//p' stderr)"
says 'luck holds'

exits 0 "$BIN/anyorder" fuzz depot.lua --keep-going --engine random --seed 1 --runs 100 --out grown
mkdir -p grown/inputs/below notes
for file in notes/a grown/inputs/{VERSION,below/0123456789abcdef,0123456789abcde{0,1}}; do head -c 16 /dev/zero >"$file"; done
exits 0 "$BIN/anyorder" prune depot.lua grown --json
json_is '[.kept, .removed, .left_alone] | join(" ")' '1 1 2'
exits 2 "$BIN/anyorder" prune depot.lua notes
ls notes/a grown/inputs/{VERSION,below/0123456789abcdef}

mkdir -p regressions/project
(
    cd regressions/project
    printf 'anyorder 1\nmodel depot\n' >plain.order
    exits 0 "$BIN/anyorder" keep ../../depot.lua plain.order
    [[ -s corpus/depot/regressions/plain.order ]] || fail "nothing was filed"
)

for subcommand in fuzz check coverage; do
    exits 2 "$BIN/anyorder" $subcommand depot.lua --corpus missing --runs 10
    says 'there is no folder missing'
done
exits 1 "$BIN/anyorder" fuzz depot.lua --set bug=van --engine random --seed 1 --json
mkdir -p start/depot/inputs
cp "$(dirname "$(json '.failures[0].file')")/input" start/depot/inputs
exits 1 "$BIN/anyorder" fuzz depot.lua --set bug=van --corpus start --json
json_is .runs 0

exits 2 bash -c '"$@" >&-' - "$BIN/anyorder" run depot.lua
says 'the standard output is closed'
exits 0 bash -c '"$@" <&- 2>&-' - "$BIN/anyorder" fuzz depot.lua --engine random --seed 1 --runs 300
says PASS
# Permissions do not bind root, but nobody can make a folder in a file.
exits 2 "$BIN/anyorder" fuzz depot.lua --runs 10 --out depot.lua/out
says 'cannot make the folder depot.lua' 'give another folder with --out'
mkdir -m 555 locked
if [[ ! -w locked ]]; then
    exits 2 "$BIN/anyorder" fuzz depot.lua --runs 10 --out locked
    says 'cannot write in the folder locked' 'give another folder with --out'
fi

has_engine relay afl || exit 0
"$BIN/relay" fuzz --engine afl --keep-going --time 1h --out afl >stdout 2>stderr &
campaign=$!
has_runs() { [[ -e afl/report.json && "$(jq .runs afl/report.json)" != 0 ]]; }
await has_runs
afl=$(pgrep -P $campaign -x afl-fuzz)
segments() { awk -v pid="$afl" '$5 == pid' /proc/sysvipc/shm; }
has_no_segments() { [[ -z "$(segments)" ]]; }
! has_no_segments || echo "this afl-fuzz has no System V memory"
kill -KILL "$afl" $campaign
await has_no_segments
