-- Each player's balance, which is kept in the store.
local skynet = require "skynet.manager"
local queue = require "skynet.queue"

---@type table<string, fun(work: function)> what keeps each account's changes apart
local accounts = {}
local commands = {}

---@param name string
function commands.open(name)
    accounts[name] = accounts[name] or skynet.getenv("bug") == "lost-update" and pcall or queue()
end

---@param name string
---@param amount integer
function commands.add(name, amount)
    accounts[name](function()
        local balance = skynet.call(".store", "lua", "get", name) or 0
        skynet.call(".store", "lua", "set", name, balance + amount)
    end)
end

---@return integer
function commands.total()
    local total = 0
    for name in pairs(accounts) do total = total + (skynet.call(".store", "lua", "get", name) or 0) end
    return total
end

skynet.start(function()
    skynet.dispatch("lua", function(_, _, command, ...) skynet.retpack(commands[command](...)) end)
    skynet.register(".wallet")
end)
