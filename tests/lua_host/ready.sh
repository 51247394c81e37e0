#!/usr/bin/env bash
# A command that waits for `ready` is given as soon as that would say yes, whatever it depends on.
# shellcheck source=../lua/lib.sh
source "$ROOT/tests/lua/lib.sh"

# waits_for CONDITION [SETUP]: A's command waits for it, and B opens at 3s.
waits_for() {
    node_model "ao.on('Go', function() ao.log('given at %d', ao.now()) end, {ready = function() ao.log('asked'); return $1 end})" \
        "ao.add_node('B', function()
            local state = {}
            ao.fields(state)
            ao.on('Open', function() state.open = true; ao.store_put('open', true); ao.commit()
                io.open('/open', 'w'):close() end)
        end)
        ao.command('A', 'Go', 7); ao.command('B', 'Open', ao.seconds(3)); ${2:-}"
}

while IFS='|' read -r condition at_us; do
    waits_for "$condition"
    exits 0 "$anyorder" run model.lua --trace
    says "given at $at_us "
    same "$(grep -c 'log: asked' stdout)" 2
done <<'END'
ao.now() >= 1234567|1234567
ao.now() >= ao.seconds(3)|3000000
ao.now() >= ao.seconds(7200)|7200000000
ao.now() > ao.seconds(20) and ao.now() < ao.ms(20200)|20000001
ao.monotonic_clock() >= 5000|5000
os.time() >= 1704067205|5000000
ao.state("B").open|3000000
ao.store_get("open", "B")|3000000
ao.store_next(nil, "B")|3000000
ao.machine_file("B", "/open")|3000000
ao.state("B").open and ao.now() >= ao.seconds(4)|4000000
END

for condition in false 'ao.now() < 0'; do
    waits_for "$condition"
    exits 1 "$anyorder" run model.lua
    says 'never became ready'
done
waits_for 'ao.now() >= ao.seconds(100)' 'ao.contract {horizon_us = ao.seconds(5), settle_us = ao.seconds(5)}'
exits 1 "$anyorder" run model.lua
says 'never became ready'
waits_for 'ao.now() > ao.seconds(1) and error("too late")'
exits 1 "$anyorder" run model.lua
says 'model.lua:3' 'too late'

# A node that is paused or down at that moment gets it when it is back.
waits_for 'ao.now() >= ao.seconds(2)' 'ao.contract {allow = "pause, crash"}'
for outage in pause crash; do
    printf 'anyorder 1\nmodel model rules 1\n%s A at 1s for 1500ms\n' "$outage" >out.order
    exits 0 "$anyorder" replay model.lua out.order --trace
    says 'given at 2500000 '
done
waits_for 'ao.now() >= ao.seconds(2)' 'ao.contract {allow = "pause, clock"}'
exits 0 "$anyorder" fuzz model.lua --engine random --seed 1 --runs 300
exits 0 "$anyorder" sweep model.lua

# The earlier of two goes first, and may make the other ready.
node_model 'ao.on("Go", function() ao.log("given at %d", ao.now()) end,
    {ready = function() return ao.now() >= 9000 or ao.store_get("done", "B") end})' \
    'ao.add_node("B", function() ao.on("Go", function() ao.store_put("done", true); ao.commit() end,
        {ready = function() return ao.now() >= 4000 end}) end)
    ao.command("A", "Go", 0); ao.command("B", "Go", 0)' \
    'tests = {script = function()
        local script = ao.script_open()
        script:run_for(3999)
        script:expect(ao.store_get("done", "B"), nil)
        script:run_for(1)
        script:expect(ao.store_get("done", "B"), true)
    end}'
exits 0 "$anyorder" run model.lua --trace
says 'given at 4000 '
exits 0 "$anyorder" test model.lua
