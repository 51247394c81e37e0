#!/usr/bin/env bash
# Harmless undefined behaviour passes, real bugs are findings, and TOLERATE moves the line either way.
# shellcheck source=lib.sh
source "$ROOT/tests/support/lib.sh"

has_engine undefined libfuzzer || skip "there are no sanitizers"

# finds MODEL CASE PROPERTY
finds() {
    exits 1 "$BIN/$1" run --set "case=$2" --json
    json_is '.failures[0] | [.kind, .property, (.source | test("undefined.c:[0-9]+$"))] | join(" ")' "crash $3 true"
}

exits 0 "$BIN/undefined" fuzz --set case=harmless --seed 1 --runs 20
finds undefined null-copy SEGV
finds undefined index out-of-bounds-index
finds undefined unaligned misaligned-pointer-use
finds undefined too-small global-buffer-overflow
finds undefined shift invalid-shift-exponent
finds undefined overflow signed-integer-overflow
says 'add TOLERATE signed-integer-overflow to anyorder_add_model()'
finds undefined null SEGV
never_says TOLERATE

exits 0 "$BIN/tolerant" fuzz --set case=overflow --seed 1 --runs 20
exits 0 "$BIN/tolerant" run --set case=unaligned
finds tolerant harmless null-pointer-use

# A seed that pins UBSan's name for a use of NULL still pins it.
printf 'anyorder 1\nmodel cases\nset case=null\nexpect fail crash null-pointer-use\n' >pin.order
exits 0 "$BIN/undefined" replay pin.order
says 'the pinned bug is still there'
exits 1 "$BIN/undefined" replay pin.order --set case=index
sed -i 's/case=null/case=too-small/; s/null-pointer-use/insufficient-object-size/' pin.order
exits 0 "$BIN/undefined" replay pin.order
says 'the pinned bug is still there'
