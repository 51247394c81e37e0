#!/usr/bin/env bash
# A schedule as people type and save it replays the same.
# shellcheck source=../support/lib.sh
source "$ROOT/tests/support/lib.sh"

cat >clean.order <<'ORDER'
anyorder 1
model shop rules 1
command till Sell at 0ms {"sale": 1}
command till Sell at 1s {"sale": 2}
duplicate till->ledger Pay #1 after 1.5s
ORDER
told='.failures[0] | [.message, .fault_lines[]] | join("; ")'

# replays_alike FILE: after standard input is saved there.
replays_alike() {
    mkdir -p "$(dirname "$1")"
    cat >"$1"
    exits 1 "$BIN/shop" replay "$1" --strict --json
    json_is "$told" 'sale 1 was applied by ledger at 1ms, and again by ledger at 1.501s; duplicate till->ledger Pay #1 after 1.5s'
    exits 1 bash -c "$(json '.failures[0].replay')"
}

replays_alike plain.order <clean.order
sed 's/$/\r/' clean.order | replays_alike crlf.order
tr '\n' '\r' <clean.order | replays_alike cr.order
(printf '\xef\xbb\xbf' && cat clean.order) | replays_alike bom.order
sed 's/ /\t/g; s/^/  /; s/$/ /' clean.order | replays_alike tabs.order
sed -E 's/^[a-z]+/\U&/; s/ after / After /; s/ at / AT /; s/1\.5s/1.5S/' clean.order | replays_alike CASE.ORDER
sed 's/^/\n# why\n/; s/1\.5s/& # too late/' clean.order | replays_alike comments.order
sed 's/1\.5s/1500 ms/; s/->/ -> /' clean.order | replays_alike spaced.order
head -c -1 clean.order | replays_alike unfinished.order
replays_alike "我的 种子/it's a race.order" <clean.order
replays_alike schedule.txt <clean.order

sed 's/anyorder 1/anyorder 3/' clean.order >newer.order
exits 2 "$BIN/shop" replay newer.order
says newer.order:1 'version 3'
