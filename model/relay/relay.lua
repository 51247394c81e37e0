-- The speed workload in Lua: eight chains of 32 hops among six nodes, as in relay.c.
local ao = require "anyorder"

local NODES, CHAINS, HOPS = 6, 8, 32
local names = {[0] = "N0", "N1", "N2", "N3", "N4", "N5"}

---@param from integer
---@param chain integer
---@param number integer
local function forward(from, chain, number)
    local to = (from + 1 + chain) % NODES
    ao.send(names[to == from and (from + 1) % NODES or to], "Hop", {chain = chain, number = number})
end

---@param place integer
local function relay(place)
    local state = {counter = 0}
    ao.fields(state)
    ao.on("Hop", function(hop)
        state.counter = state.counter + hop.number
        if hop.number < HOPS then forward(place, hop.chain, hop.number + 1) end
    end)
    if place > 0 then return end
    ao.on_start(function()
        for chain = 0, CHAINS - 1 do forward(0, chain, 1) end
    end)
end

local function check_total()
    local total = 0
    for _, name in pairs(names) do total = total + ao.state(name).counter end
    ao.assert(total == CHAINS * HOPS * (HOPS + 1) // 2, "every hop is counted", "the counters add up to %d", total)
end

local function setup()
    for place, name in pairs(names) do
        ao.add_node(name, function() relay(place) end)
    end
    ao.check {at_end = check_total}
end

return {name = "relay", summary = "the speed workload: 256 small messages a run among six nodes", setup = setup}
