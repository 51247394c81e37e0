#!/usr/bin/env bash
# What each of a machine's faults leaves behind.
# shellcheck source=../program/lib.sh
source "$ROOT/tests/program/lib.sh"

build faults
# leaves FILES STEPS FAULT...
leaves() {
    schedule faults "set steps=$2" "${@:3}"
    exits 0 anyorder replay faults.lua schedule.order --strict --trace --json
    same "$(printed | sed '$d' | xargs)" "$1 ."
}
crash='crash disk at 1s for 1s' power='power disk at 1s for 1s'

leaves 'a=123 b=x' 'w a 2 w a 3 w b x' "$crash"
leaves 'a=12' 'w a 2 w a 3' 'kill disk after "write /data/a" #1 for 1s'
leaves 'a=1' 'w a 2 w a 3' "$power"
leaves 'a=12' 'w a 2 s a w a 3' "$power"
leaves 'a=12' 'w a 2 w a 3' "$power" 'keep disk /data/a #1 up to 1'
leaves 'a=1' 'w b x s b' "$power"
leaves 'a=1 b=x' 'w b x s b s .' "$power"
leaves 'a=1 b=' 'w b x s .' "$power"
leaves 'a=1 b=x' 'w b x s b r b a' "$power" 'keep disk names #1 up to 1'
leaves 'a=' 'w b x r b a' "$power" 'keep disk names #1 up to 2'
leaves 'a=xx' 'o a x s a o a y' "$power"
leaves 'a=xy' 'o a x s a o a y' "$power" 'tear disk /data/a #1 at sector 2'
leaves 'b=' 'w b x u a' "$power"
leaves 'a=1' 'w b x u a' "$power" 'undelete disk names #1'
leaves 'EIO a=13' 'w a 2 w a 3' 'disk_error disk at "write /data/a" #1' "$crash"
leaves 'EIO a=1' 'w a 2 s a' 'disk_error disk at "fsync /data/a" #1' "$power"
leaves 'ENOSPC ENOSPC a=1' 'w a 234 w a 5' 'disk_full disk at "write /data/a" #1 for 10ms' "$crash"
leaves 'ENOSPC a=123' 'w a 234 w a 5' 'disk_full disk at "write /data/a" #1 for 10ms' 'short disk "write /data/a" #1 to 2' "$crash"

mkdir -p 'real folder/inner'
echo real >'real folder/b'
exits 0 anyorder run faults.lua --set 'copy=real folder' --set 'steps=w b x u b w c x' --trace --json
same "$(printed | tail -n 1)" inner,a,c
same "$(find 'real folder' -type f -exec cat {} +)" real
exits 2 anyorder run faults.lua --set copy=none
says 'cannot copy none'

exits 1 anyorder fuzz "$here/half_open.lua" --seed 1 --runs 5000 --json
shrinks_to '^power queue'
for settings in fixed=1 fixed=keepalive allow=crash,reset; do
    exits 0 anyorder fuzz "$here/half_open.lua" --set $settings --seed 1 --runs 3000
done
