-- Ann, on two devices, and Bob each log in, claim a bonus and ask for the one seat. The server is in game/.
local ao = require "anyorder"
local skynet = require "anyorder.skynet"
local socket = require "anyorder.socket"

local GIFT, BONUS, FEE = 10, 100, 30

---@param name string
---@param start_ms number
---@return fun()
local function player(name, start_ms)
    return function()
        ao.on_start(function()
            ao.wait(nil, ao.ms(start_ms))
            local link = socket.connect("game", 8888)
            while not link do link = socket.sleep(0.05) or socket.connect("game", 8888) end
            local function ask(request)
                link:send(request .. "\n")
                return link:receive()
            end
            ask("login " .. name)
            if ask("claim") == "paid" then ao.token_apply("bonus", name) end
            if ask("join") == "seated" then ao.token_apply("seat", 1) end
            link:close()
        end)
    end
end

local function audit(api)
    local total = api.call(".wallet", "lua", "total")
    ao.assert(total == 2 * (GIFT + BONUS) - FEE, "money-adds-up", "the wallets hold %d", total)
end

local function setup()
    ao.add_node("promises", function()
        ao.on_start(function()
            ao.token_issue("bonus", "ann")
            ao.token_issue("bonus", "bob")
            ao.token_issue("seat", 1)
        end)
    end)
    skynet.add_process("game", "game/config", {
        config = {bug = ao.option_text("bug")},
        environment = {SKYNET = ao.option_text("skynet")},
        commands = {Audit = audit},
    })
    ao.add_node("phone", player("ann", 10))
    ao.add_node("bob", player("bob", 20))
    ao.add_node("tablet", player("ann", 30))
    ao.token_kind("bonus")
    ao.token_kind("seat")
    ao.contract {horizon_us = ao.ms(500), settle_us = ao.seconds(5)}
    ao.command("game", "Audit", ao.AFTER_HEAL + ao.seconds(1))
end

local bugs = {
    {name = "two-agents", summary = "login looks for a player's agent, waits for a new one, and only then notes it"},
    {name = "seat-sold-twice", summary = "the room waits for the fee between looking at the seat and taking it"},
    {name = "lost-update", summary = "the wallet waits for the store between reading and writing, with no queue"},
    {name = "gift-before-open", summary = "the agent tells the room of a player before it tells the wallet"},
}

return {
    name = "lobby",
    summary = "a skynet server with login, agents, a room and a wallet",
    setup = setup,
    options = {
        {name = "bug", summary = "a bug to switch on", choices = bugs},
        {name = "skynet", summary = "the folder of skynet's Lua library", fallback = "./small_skynet"},
    },
}
