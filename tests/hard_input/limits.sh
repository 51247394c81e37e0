#!/usr/bin/env bash
# A model or a file past a limit gets a verdict or a refusal that names the limit, under caps on memory and CPU time.
# shellcheck source=../support/lib.sh
source "$ROOT/tests/support/lib.sh"

ulimit -v 3000000 -t 60

# meets STATUS SCENARIO MESSAGE
meets() {
    exits "$1" "$BIN/excess" fuzz --runs 1 --scenario "$2" --timeout 30
    says "$3"
}

for scenario in flood flood_in_one_handler rearm_twice; do
    meets 3 $scenario '1000000 messages and timers pending'
done
meets 3 echo 'cut off after 1000000 events'
meets 3 rearm 'cut off after 1000000 events'
meets 3 flood_of_bulk 'limit of 1024 MiB'
meets 3 fill_store 'limit of 1024 MiB'
meets 2 take_too_much_heap 'out of memory'
meets 2 send_too_much 'limit of 64 MiB'
meets 2 use_long_name '1 to 200 bytes'
meets 2 use_many_names 'more than 1000000 different names'
meets 2 with_deep_fields 'less than 64 deep'
meets 2 with_many_nodes 'limit of 10000'
meets 2 with_large_state 'at most 1024 MiB'
meets 2 with_many_sometimes 'more than 4096'
meets 2 with_late_command 'from 0 to 1000000000s'
exits 0 "$BIN/excess" run --scenario rearm_far_ahead
exits 3 "$BIN/excess" run --scenario send_for_ever
says 'is there a flood?'

truncate -s 1T huge.order
exits 2 "$BIN/excess" replay huge.order
says 'larger than the limit'
{
    printf 'anyorder 1\nmodel excess\ncommand a Go at 0ms {"a":'
    head -c 100000 /dev/zero | tr '\0' '['
} >deep.order
exits 2 "$BIN/excess" replay deep.order
says deep.order:3 depth
