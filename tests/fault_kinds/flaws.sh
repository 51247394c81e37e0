#!/usr/bin/env bash
# A kind of fault that could not work is refused when it is added.
# shellcheck source=../support/lib.sh
source "$ROOT/tests/support/lib.sh"

TOY_KIND='nudge;{node} at {time}' exits 0 "$BIN/toy" list
while IFS='|' read -r kind words; do
    TOY_KIND=$kind exits 2 "$BIN/toy" list
    says "$words"
done <<'KINDS'
drop;{node} at {time}|keyword that is in use
set;{node} at {time}|keyword that is in use
Nudge;{node} at {time}|small letters
nudge;{node}|has a grammar
nudge;{node} at {tim}|has a grammar
nudge;{node} at {time} at {time}|has a grammar
nudge;{node} {moment}|must crash its node
nudge;{node} at {time} by {value}|needs a highest_value
nudge;{message}|flag of links
KINDS
