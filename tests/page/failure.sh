#!/usr/bin/env bash
# The page of a failure: what it opens on, its drawing, keys and filters, and the passing run beside it.
# shellcheck source=../page/browser.sh
source "$ROOT/tests/page/browser.sh"

write_shop_page
check_page page.html failure.js
