#!/usr/bin/env bash
# The page of a run that crashed the process.
# shellcheck source=../page/browser.sh
source "$ROOT/tests/page/browser.sh"

exits 1 "$BIN/specimen" fuzz --engine random --seed 1 --set case=assert --html page.html
check_page page.html crash.js
