#!/usr/bin/env bash
# The page shows kinds of fault that it has never heard of.
# shellcheck source=../page/browser.sh
source "$ROOT/tests/page/browser.sh"

printf '%s\n' 'anyorder 2' 'model toy rules 1' 'tilt meter by 2 at 50ms for 1s' \
    'garble sensor->meter Reading #1 in bit 3' 'unplug meter after read #2 for 20ms' >faults.order
exits 0 "$BIN/toy" replay faults.order --strict --html page.html
check_page page.html host_faults.js
