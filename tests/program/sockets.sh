#!/usr/bin/env bash
# anyorder.socket behaves as LuaSocket does, and datagrams are messages that a link may lose or repeat.
# shellcheck source=../program/lib.sh
source "$ROOT/tests/program/lib.sh"

exits 0 lua5.4 "$here/sockets.lua"
mv stdout native
exits 0 anyorder run "$here/sockets.lua" --scenario alone --trace --json
printed | diff native - || fail "it differs from LuaSocket (<)"

receives() {
    schedule sockets "${@:2}"
    exits 0 anyorder replay "$here/sockets.lua" schedule.order --strict --trace --json
    same "$(printed | grep -c 'ping from 10.0.0.1')" "$1"
}
receives 1
receives 0 'drop sender->receiver udp.data #1'
receives 2 'duplicate sender->receiver udp.data #1 after 1ms'
