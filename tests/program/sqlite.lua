-- No commit that sqlite.c has told of may be lost. The program checks the rest at each start.
local ao = require "anyorder"
local socket = require "anyorder.socket"

local function client()
    local most = 0
    local function ask(request)
        local link = socket.tcp()
        link:settimeout(0.5)
        local count = link:connect("bank", 80) and link:send(request) and tonumber((link:receive()))
        link:close()
        ao.assert(not count or count >= most, "durable", "%s moves are left of %d", count, most)
        most = count or most
        return count
    end
    ao.on_start(function()
        for _ = 1, 5 do if not ask("M") then socket.sleep(0.2) end end
    end)
    ao.on("Audit", function() ao.assert(ask("C"), "answers", "the bank is silent") end)
end

local function setup()
    local arguments = {ao.option_text("journal"), ao.option_text("synchronous")}
    ao.add_program("bank", "sqlite.node", arguments, {allow = "crash,power_loss"})
    ao.add_node("client", client)
    ao.contract {horizon_us = ao.seconds(1)}
    ao.command("client", "Audit", ao.AFTER_HEAL + ao.seconds(5))
end

return {name = "sqlite", setup = setup, options = {{name = "journal"}, {name = "synchronous"}}}
