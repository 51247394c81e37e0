-- Acts for one player, on however many connections.
local skynet = require "skynet"

local BONUS = 100

local name = ...
local has_claimed = false
local commands = {}

---@return string
function commands.claim()
    if has_claimed then return "claimed" end
    has_claimed = true
    skynet.call(".wallet", "lua", "add", name, BONUS)
    return "paid"
end

---@return string
function commands.join()
    return skynet.call(".room", "lua", "join", name)
end

skynet.start(function()
    skynet.dispatch("lua", function(_, _, command) skynet.retpack(commands[command]()) end)
    local is_early = skynet.getenv("bug") == "gift-before-open"
    if is_early then skynet.send(".room", "lua", "enter", name) end
    skynet.send(".wallet", "lua", "open", name)
    if not is_early then skynet.send(".room", "lua", "enter", name) end
end)
