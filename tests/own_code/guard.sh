# shellcheck shell=bash
# Asserts that a case is refused before it touches the file `victim`, in the test's own folder.
# shellcheck source=lib.sh
source "$ROOT/tests/support/lib.sh"

echo precious >victim
chmod 644 victim

# refuses TOOL CASE TEXT
refuses() {
    exits 2 "$1" run --set "case=$2"
    says "$3" 'not simulated' WRAP PURE_FUNCTIONS
    same "$(cat victim) $(stat -c %a victim)" 'precious 644'
}
