#!/usr/bin/env bash
# Names with markup, quotes or Chinese are text all over the page.
# shellcheck source=../page/browser.sh
source "$ROOT/tests/page/browser.sh"

exits 1 "$BIN/specimen" fuzz --engine random --seed 1 --set case=names --out '<!--<script>' --html page.html
check_page page.html names.js
