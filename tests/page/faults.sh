#!/usr/bin/env bash
# How each kind of fault is drawn, on the page of a run that passes.
# shellcheck source=../page/browser.sh
source "$ROOT/tests/page/browser.sh"

{
    printf '%s\n' 'anyorder 1' 'model pinger rules 1'
    printf 'command client Go at %d0ms\n' 1 2 3 4 5 6
    printf '%s\n' 'drop client->server Ping #1' 'lag client->server Ping #2 by 3ms' \
        'pause server at 30500us for 4ms' 'cut client from server at 40500us for 4ms' \
        'crash server in client->server Ping #5 after 0 effects for 4ms'
} >faults.order
exits 0 "$BIN/pinger" replay faults.order --strict --html page.html
check_page page.html faults.js
