#!/usr/bin/env bash
# The page follows the system's light or dark scheme.
# shellcheck source=../page/browser.sh
source "$ROOT/tests/page/browser.sh"

write_shop_page
check_page page.html themes.js dark --blink-settings=preferredColorScheme=0
check_page page.html themes.js light --blink-settings=preferredColorScheme=1
