# shellcheck shell=bash
# Opens a page in headless Chromium with checks added to it. Without Chromium, the test is skipped.
# shellcheck source=lib.sh
source "$ROOT/tests/support/lib.sh"

command -v chromium >/dev/null || skip "chromium is not on PATH; scripts/test --browser installs it"

chromium_flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync '--host-resolver-rules=MAP * ~NOTFOUND' --enable-logging=stderr
    '--window-size=1440,900')
((EUID)) || chromium_flags+=(--no-sandbox) # it does not start as root without

# check_page PAGE CHECKS [FRAGMENT [CHROMIUM FLAG...]]: CHECKS is a script in this folder.
check_page() {
    local checks=$ROOT/tests/page/$2
    cat "$1" <(echo '<script>') "$ROOT/tests/page/driver.js" "$checks" <(echo '</script>') >driven.html
    exits 0 chromium "${chromium_flags[@]}" --user-data-dir="$(mktemp -d -p "$PWD")" "${@:4}" --dump-dom \
        "file://$PWD/driven.html#${3:-}"
    # Failed checks, uncaught errors and requests that the page's policy refused all go to the console.
    local console passed
    console=$(grep -F ':CONSOLE' stderr || true)
    passed=$(sed -n 's/^<html.* data-passed="\([0-9]*\)".*/\1/p' stdout)
    : >stdout
    [[ -z "$console" ]] || fail "the console says: $console"
    same "$passed" "$(grep -c '^check(' "$checks")"
}

# Writes page.html for the shop's bug: the first of two payments comes again.
write_shop_page() {
    printf '%s\n' 'anyorder 1' 'model shop rules 1' 'command till Sell at 0ms {"sale": 1}' \
        'command till Sell at 10ms {"sale": 2}' 'duplicate till->ledger Pay #1 after 20ms' >twice.order
    exits 1 "$BIN/shop" replay twice.order --html page.html
}
