#!/usr/bin/env bash
# A handler that is left waiting is stuck, a server's loop is not, and a loop around a timeout settles or ends.
# shellcheck source=../lua/lib.sh
source "$ROOT/tests/lua/lib.sh"

# asker CODE [SETUP]: A runs CODE, with `ask(key)` to have B wake that key. B answers each key once.
asker() {
    node_model "local function ask(key) ao.send('B', 'Ask', key) end
        ao.on('Answer', function(key) ao.wake(key, true) end); $1" \
        "ao.add_node('B', function()
            local seen = {}
            ao.on('Ask', function(key) if not seen[key] then ao.send('A', 'Answer', key) end; seen[key] = true end)
        end); ao.command('A', 'Go', 0); ao.link {allow = 'lose'}; ${2:-}"
}
quiet() {
    exits 0 "$anyorder" fuzz model.lua --engine random --seed 1 --runs 300
}
# stuck [PROPERTY]
stuck() {
    exits 1 "$anyorder" fuzz model.lua --engine random --seed 1 --runs 300 --json
    json_is '.failures[0] | [.kind, .property, .faults] | join(" ")' "stuck ${1:-Go} 1"
}
once='ao.on("Go", function() ask(1); ao.wait(1) end)'
ticker='ao.add_node("C", function()
    ao.on_start(function() ao.timer_set("Tick", ao.seconds(1), {periodic = true}) end); ao.on("Tick", function() end)
end)'
poller='ao.add_node("C", function() ao.on_start(function() while true do ao.wait(nil, ao.seconds(1)) end end) end)'
settle='ao.contract {settle_us = ao.seconds(5)}'

for world in '' "$ticker" "$poller" "$settle"; do
    asker "$once" "$world"
    stuck
    says 'model.lua:4' 'A has been waiting here since 0ms'
    # B never answers again, so this one retries for ever.
    asker 'ao.on("Go", function() repeat ask(1) until ao.wait(1, ao.ms(100)) end)' "$world"
    stuck
    says 'again and again'
    # A server's loop, a retry that succeeds, and a timeout that is still running at the end.
    asker 'ao.on_start(function() while true do ao.wait("job") end end)
        ao.on("Go", function()
            local key = 0
            repeat key = key + 1; ask(key) until ao.wait(key, ao.ms(100))
            if key > 1 then ao.wait("never", ao.seconds(3600)) end
        end)' "$world"
    quiet
done
# One that gives up by itself, long after the default settle time, is run to its end.
for world in '' "$ticker" "$poller"; do
    asker 'ao.on("Go", function() for _ = 1, 200 do ask(1); if ao.wait(1, ao.seconds(5)) then return end end end)' "$world"
    quiet
done
for world in '' "$poller"; do
    handler_model 'for _ = 1, 3000 do ao.wait(nil, ao.seconds(5)) end; ao.assert(false, "it ends")' "$world"
    exits 1 "$anyorder" run model.lua --json
    json_is '.failures[0].property' 'it ends'
done

asker 'ao.on("Go", function() ask(1); ao.assert(ao.wait(1, ao.seconds(1)), "it answers") end)' "$poller"
exits 1 "$anyorder" fuzz model.lua --engine random --seed 1 --runs 300 --json
json_is '.failures[0].property' 'it answers'

# A helper that a server's loop also waits in does not excuse its other callers.
asker 'local function await(key) local answer = ao.wait(key); return answer end
    ao.on_start(function() while true do await("job") end end)
    ao.on("Go", function() ask(1); await(1) end)'
stuck
# One loop is one place, whichever handler enters it and however deep it recurs.
for wait in 'ao.wait("job")' 'ao.wait(nil, ao.seconds(1))'; do
    asker "local function serve() while true do $wait end end
        ao.on('Go', function()
            ask(1)
            if ao.wait(1, ao.seconds(1)) then serve() end
            serve()
        end)"
    exits 0 "$anyorder" fuzz model.lua --engine random --seed 1 --runs 50
done
asker 'local function serve(key)
        ao.wait(key)
        serve(key + 1)
    end
    ao.on("Go", function() ask(1); ask(2); serve(1) end)'
quiet

# A call that is under way when a periodic world is stopped; and one of those that is never answered.
calls='local key = 0
    ao.on("Go", function() ao.timer_set("Call", ao.ms(10), {periodic = true}) end)
    ao.on("Call", function() key = key + 1; ask(key); ao.wait(key) end)'
asker "$calls" 'ao.link {allow = "duplicate", latency_us = 2000}
    ao.contract {allow = "late_timers", horizon_us = ao.ms(105), settle_us = ao.ms(200)}'
quiet
asker "$calls" 'ao.contract {horizon_us = ao.ms(100), settle_us = ao.ms(200)}'
stuck Call

# A crash forgets a handler, and a run with another outcome has other rules; having none is no excuse.
asker "$once" 'ao.link {allow = "duplicate"}; ao.contract {allow = "crash"}'
printf 'anyorder 1\nmodel model rules 1\ncrash A at 500us for 1s\n' >crash.order
exits 0 "$anyorder" replay model.lua crash.order --strict
asker 'ao.on("Go", function() ask(1); if not ao.wait(1, ao.seconds(1)) then ao.outcome("parked"); ao.wait(2) end end)'
quiet
asker 'ao.on("Go", function() ask(1); ao.wait(1); ao.outcome("done") end)'
stuck
if "$anyorder" --version | grep -q 'Lua 5.4'; then
    asker 'ao.on("Go", function()
        local call = coroutine.create(function() ask(1); ao.wait(1) end)
        coroutine.resume(call); ao.wait(nil, ao.seconds(1)); coroutine.close(call)
    end)'
    quiet
fi

# A script is held to the same, unless its own inputs leave it nothing to be compared with.
asker "$once"
cat >tests.lua <<'END'
local ao, model = require "anyorder", dofile "model.lua"
model.tests = {
    lost = function() local s = ao.script_open(); s:drop("A->B Ask"); s:finish() end,
    own = function() local s = ao.script_open(); s:call("A", function() ao.wait("job") end); s:finish() end,
}
return model
END
exits 1 "$anyorder" test tests.lua --json
json_is '[.failures[].property] | join(" ")' lost

# A loop with no end stops where a periodic timer does: 60 s after the horizon.
node_model 'local state = {rounds = 0}; ao.fields(state)
    ao.on_start(function() while true do ao.wait(nil, ao.seconds(1)); state.rounds = state.rounds + 1 end end)' \
    'ao.contract {horizon_us = ao.seconds(10)}
    ao.check {at_end = function() ao.assert(ao.state("A").rounds == 70, "it settles") end}'
exits 0 "$anyorder" run model.lua

handler_model 'ao.send("A", "Go")' 'ao.contract {max_events = 100}'
exits 3 "$anyorder" run model.lua
says 'settle_us in ao.contract,'
never_says 'ao_'
