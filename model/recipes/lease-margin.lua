-- The holder of a lease and its grantor each time it by their own clock, and no two clocks run equally fast. The
-- holder must let go early, by as much as both can be off.
local ao = require "anyorder"
local LEASE, DRIFT_PERCENT = ao.seconds(10), 1

local function grantor()
    local waiting, is_taken = {}, false
    local function grant()
        is_taken = #waiting > 0
        if not is_taken then return end
        ao.send(table.remove(waiting, 1), "Granted")
        ao.timer_set("Expired", LEASE)
    end
    ao.on("Acquire", function(_, from)
        waiting[#waiting + 1] = from
        if not is_taken then grant() end
    end)
    ao.on("Expired", grant)
end

local function worker()
    local lease = {is_held = false}
    ao.fields(lease)
    ao.on_start(function()
        local margin = ao.option_has("bug", "on") and 0 or LEASE * 3 * DRIFT_PERCENT // 100
        ao.timer_set("LetGo", LEASE - margin) -- from the asking, which is before the granting
        ao.send("grantor", "Acquire")
    end)
    ao.on("Granted", function() lease.is_held = ao.timer_count {name = "LetGo"} > 0 end)
    ao.on("LetGo", function() lease.is_held = false end)
end

local function successor()
    ao.on("Begin", function() ao.send("grantor", "Acquire") end)
    ao.on("Granted", function() ao.timer_set("Working", ao.ms(100)) end)
    ao.on("Working", function() end)
end

local function one_holder()
    ao.assert(not ao.state("worker").is_held or ao.timer_count({name = "Working"}, "successor") == 0, "one holder")
end

local function setup()
    ao.add_node("grantor", grantor, {allow = "clock"})
    ao.add_node("worker", worker, {allow = "clock"})
    ao.add_node("successor", successor)
    ao.contract {max_drift_percent = DRIFT_PERCENT}
    ao.check {after_step = one_holder, nodes = "worker, successor"}
    ao.command("successor", "Begin", ao.seconds(1))
end

return {
    name = "lease-margin",
    summary = "a lease is timed by two clocks that drift apart",
    options = {{name = "bug", choices = {{name = "on", summary = "the holder uses the whole lease"}}}},
    setup = setup,
}
