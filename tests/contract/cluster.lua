-- Bugs that only a narrow order of events shows.
local ao = require "anyorder"

local function arrival_between(first, second)
    ao.add_node("sensor", function() ao.on("Read", function() ao.send("log", "Value") end) end)
    ao.add_node("log", function()
        local is_open = true
        ao.on("Rotate", function()
            is_open = false
            if second == "timer" then ao.timer_set("Reopen", 3) end
        end)
        ao.on("Reopen", function() is_open = true end)
        ao.on("Value", function() ao.assert(is_open, "the log is open") end)
    end)
    ao.command("sensor", "Read", 0)
    ao.command("log", "Rotate", first)
    if second ~= "timer" then ao.command("log", "Reopen", second) end
end

-- Six nodes call the roll. Two rooms of three each take themselves for a majority.
local function halves()
    local names = {"N1", "N2", "N3", "N4", "N5", "N6"}
    for _, name in ipairs(names) do
        ao.add_node(name, function(self)
            local heard, calls = {}, 0
            ao.on("Call", function()
                calls = calls + 1
                for _, peer in ipairs(names) do ao.send(peer, "Here") end
                ao.timer_set(calls < 4 and "Call" or "Count", ao.ms(10))
            end)
            ao.on("Here", function(_, from) heard[from] = (heard[from] or 0) + 1 end)
            ao.on("Count", function()
                local room, total = "", 0
                for _, peer in ipairs(names) do
                    if heard[peer] then room, total = room .. peer, total + heard[peer] end
                end
                if #room == 6 and total == 12 and room:sub(1, 2) == self then ao.report("one majority", 1, room) end
            end)
        end)
        ao.command(name, "Call", ao.ms(5))
    end
    ao.contract {allow = "lose"}
end

-- The order of Debit at the bank and Show at the screen matters, though they arrive at different nodes.
local function two_hops()
    ao.add_node("user", function()
        ao.on("Buy", function() ao.send("bank", "Debit") end)
        ao.on("Look", function() ao.send("screen", "Show") end)
    end)
    ao.add_node("bank", function() ao.on("Debit", function() ao.send("cache", "Changed") end) end)
    ao.add_node("cache", function() ao.on("Changed", function() ao.send("screen", "Fresh") end) end)
    ao.add_node("screen", function()
        local is_fresh = false
        ao.on("Fresh", function() is_fresh = true end)
        ao.on("Show", function() ao.assert(is_fresh, "the balance is fresh") end)
    end)
    ao.command("user", "Buy", 0)
    ao.command("user", "Look", ao.ms(50))
end

return {name = "cluster", setup = function() end, scenarios = {
    {name = "commands", summary = "between two", setup = function() arrival_between(6123457, 6123459) end},
    {name = "timer", summary = "before one", setup = function() arrival_between(7654321, "timer") end},
    {name = "halves", summary = "two groups", setup = halves},
    {name = "hops", summary = "across nodes", setup = two_hops}}}
