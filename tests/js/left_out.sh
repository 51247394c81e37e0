#!/usr/bin/env bash
# Without QuickJS the rest still configures, and the tool says what a JavaScript model needs.
# shellcheck source=../js/lib.sh
source "$ROOT/tests/js/lib.sh"

exits 0 cmake -S "$ROOT" -B tree -G Ninja -DCMAKE_C_COMPILER="$COMPILER" -DCMAKE_BUILD_TYPE=Debug -DANYORDER_DEVELOP=OFF  -DANYORDER_JAVASCRIPT=OFF
says 'the JavaScript host is left out'
exits 0 ninja -C tree -t commands bin/anyorder
says left_out.c
never_says libquickjs
exits 2 anyorder-left-out run "$ROOT/model/shop/shop.js"
says 'scripts/packages javascript'
