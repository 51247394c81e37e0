#!/usr/bin/env bash
# Without QuickJS the tool still builds, and says what a JavaScript model needs.
# shellcheck source=../js/lib.sh
source "$ROOT/tests/js/lib.sh"

exits 0 cmake -S "$ROOT" -B tree -G Ninja -DCMAKE_C_COMPILER="$COMPILER" -DCMAKE_BUILD_TYPE=Debug -DANYORDER_DEVELOP=OFF -DANYORDER_QUICKJS_INCLUDE_DIR= -DANYORDER_JAVASCRIPT=OFF
says 'the JavaScript host is left out'
exits 0 ninja -C tree bin/anyorder
exits 0 tree/bin/anyorder run "$ROOT/model/shop/shop.lua"
exits 2 tree/bin/anyorder run "$ROOT/model/shop/shop.js"
says 'scripts/packages javascript'
