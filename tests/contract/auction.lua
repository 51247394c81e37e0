-- An auction that closes long after its one command. Each bug needs a fault that is late or long.
local ao = require "anyorder"

local function has(bug) return ao.option_text("bug") == bug end

local function house()
    ao.on("Open", function()
        ao.send("escrow", "Hold")
        if ao.option_int("round_s") > 0 then ao.timer_set("Round", ao.seconds(ao.option_int("round_s"))) end
        if ao.option_text("ticks") then ao.timer_set("Tick", ao.ms(ao.option_int("ticks")), {periodic = true}) end
    end)
    ao.on("Round", function() ao.timer_set("Close", ao.seconds(ao.option_int("round_s"))) end)
    ao.on("Close", function() ao.send("escrow", "Release") end)
    ao.on("Tick", function() end)
end

local function escrow()
    local releases = 0
    ao.on("Hold", function() ao.assert(not has("slow") or ao.now() < ao.seconds(200), "a hold is in time") end)
    ao.on("Release", function()
        releases = releases + 1
        ao.assert(not has("repeat") or releases == 1, "one release")
    end)
end

local function setup()
    ao.add_node("house", house)
    ao.add_node("escrow", escrow, {allow = "pause"})
    ao.link {from = "house", to = "escrow", allow = "duplicate"}
    for _, bound in ipairs {"horizon", "max_delay", "max_outage"} do
        if ao.option_text(bound) then ao.contract {[bound .. "_us"] = ao.seconds(ao.option_int(bound))} end
    end
    ao.command("house", "Open", ao.seconds(ao.option_int("open_s")))
end

local options = {}
for _, name in ipairs {"bug", "round_s", "open_s", "ticks", "horizon", "max_delay", "max_outage"} do
    options[#options + 1] = {name = name, summary = name}
end
return {name = "auction", setup = setup, options = options}
