#!/usr/bin/env bash
# A given fault that lasts less than its line says makes the file stale.
# shellcheck source=../support/lib.sh
source "$ROOT/tests/support/lib.sh"

model=$ROOT/tests/contract/auction.lua
# replays STATUS LINE [FLAG...]
replays() {
    printf 'anyorder 2\nmodel auction\n%s\n' "$2" >given.order
    exits "$1" "$BIN/anyorder" replay "$model" given.order --strict "${@:3}"
}

replays 0 'lag house->escrow Hold #1 by 9s'
replays 3 'lag house->escrow Hold #1 by 15s'
says 'given.order:3' 'it lasted 9.999s'
replays 3 'duplicate house->escrow Hold #1 after 15s'
replays 0 'pause escrow at 0s for 8s'
replays 3 'pause escrow at 5s for 8s'
says 'it lasted 5s'
replays 3 'pause escrow at 0s for 8s' --set max_delay=2
says max_delay_us
replays 3 'cut house from escrow at 0s for 8s' --set max_delay=2
replays 0 'hold house->escrow Hold #1 until house timer Round #1' --set round_s=3
replays 3 'hold house->escrow Hold #1 until house timer Round #1' --set round_s=3 --set max_delay=2
says 'before what it waits for came'
replays 2 'hold house->escrow Hold #1 until house->escrow Hold #1'
says 'held until itself'

{
    sed '$s/^return/local model =/' "$model"
    cat <<'END'
model.tests = {lag = function()
    local script = ao.script_open()
    script:lag("house->escrow Hold", ao.seconds(15))
    script:finish()
end}
return model
END
} >script.lua
exits 1 "$BIN/anyorder" test script.lua
says 'it would outlast'

# A message that waits for many cuts is recorded once, or the record would grow with their square.
{
    printf 'anyorder 1\nmodel auction\n'
    for cut in {1..1000}; do echo "cut house from escrow at ${cut}us for 1s"; done
} >cuts.order
exits 0 "$BIN/anyorder" replay "$model" cuts.order --trace --json
json_is '[.results[0].trace[] | select(.kind == "wait")] | length' 1
