-- Gives each newcomer a gift, and sells its one seat.
local skynet = require "skynet.manager"

local GIFT, FEE = 10, 30

local is_taken = false
local commands = {}

---@param name string
function commands.enter(name)
    skynet.send(".wallet", "lua", "add", name, GIFT)
end

---@param name string
---@return string
function commands.join(name)
    if is_taken then return "full" end
    is_taken = skynet.getenv("bug") ~= "seat-sold-twice"
    skynet.call(".wallet", "lua", "add", name, -FEE)
    is_taken = true
    return "seated"
end

skynet.start(function()
    skynet.dispatch("lua", function(_, _, command, ...) skynet.retpack(commands[command](...)) end)
    skynet.register(".room")
end)
