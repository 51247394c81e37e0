-- Uses each function that came with format version 2, and puts what it gives into the digest.
local ao = require "anyorder"

local function lobby()
    local seen = {}
    ao.fields(function() return {seen = ao.field_varies(seen), third = ao.field_float(1 / 3, 2), whole = 2.96} end, {decimals = 0})
    ao.on("Open", function()
        seen = {ao.choose("table", 5), ao.wall_clock(), ao.monotonic_clock(), os.time(), os.clock(), ao.now()}
        ao.outcome(table.concat(seen, " "))
        ao.start_node("room", {seats = 4})
        ao.history_refuse(ao.history_begin("seats", 1, "add", 9))
        ao.send("room", "Sit", ao.history_begin("seats", 1, "add", 1))
    end)
    ao.on("Sat", function(id)
        ao.history_end(id, 1)
        ao.stop_node("guest")
    end)
end

local function room()
    local starts = {}
    ao.fields(starts)
    ao.on_start(function() starts.last, starts.save = ao.last_start(), ao.store_get("save") end)
    ao.on("Sit", function(id)
        ao.send("lobby", "Sat", id)
        if ao.last_start().version == 0 then ao.restart {version = 2, after_us = ao.ms(5)} end
    end)
end

local function setup()
    ao.add_node("lobby", lobby, {allow = "clock"})
    ao.add_node("room", room, {stopped = true})
    ao.add_node("guest", function() ao.fields {is_here = true} end)
    ao.store_fill("room", "save", {gold = 5})
    ao.link {causal = true, allow = "redeliver"}
    ao.contract {max_skew_us = ao.seconds(5), max_drift_percent = 12.5}
    ao.history("seats", {specification = "counter"})
    ao.command("lobby", "Open", ao.seconds(1), {}, {latest_us = ao.seconds(9)})
end

return {name = "wider-api", setup = setup}
