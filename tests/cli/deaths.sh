#!/usr/bin/env bash
# Code that dies or hangs in one order is found, saved, shrunk and replayed, whichever engine meets it.
# shellcheck source=lib.sh
source "$ROOT/tests/support/lib.sh"

line_of() {
    echo "specimen.c:$(grep -n "line:$1 " "$ROOT/tests/cli/specimen.c" | cut -d: -f1)"
}

# finds ENGINE CASE KIND PROPERTY
finds() {
    exits 1 "$BIN/specimen" fuzz --engine "$1" --set "case=$2" --seed 1 --timeout 1 --json
    json_is '.failures[0] | [.kind, .property, .fault_lines[]] | join(" ")' "$3 $4 hold A->B First #1 until A->B Second #1"
    exits 1 bash -c "$(json '.failures[0].replay') --json"
    json_is '.failures[0] | [.kind, .property] | join(" ")' "$3 $4"
}

for engine in random libfuzzer afl; do
    has_engine specimen $engine || continue
    finds $engine segv crash SEGV
    finds $engine hang hang timeout
done
finds random exit crash exit
finds random assert crash ABRT
says "Assertion \`zero' failed"

exits 1 "$BIN/specimen" fuzz --engine random --set case=always --json
json_is '.failures[0] | [.property, .faults] | join(" ")' 'SEGV 0'
says 'First #1 from A'

exits 2 "$BIN/specimen" fuzz --engine random --set case=mistake --seed 1
says "$(line_of mistake): there is no node \"C\"" 'It took faults to get there'
exits 2 "$BIN/specimen" fuzz --set case=bad-setup
says 'in a set-up or workload callback'

has_engine specimen libfuzzer || exit 0
finds libfuzzer segv crash SEGV
says "$(line_of segv)"
finds libfuzzer use-after-free crash heap-use-after-free
says "$(line_of use-after-free)" 'freed by thread'
finds libfuzzer overflow crash signed-integer-overflow
says "$(line_of overflow)"
