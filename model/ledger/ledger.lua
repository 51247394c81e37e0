-- A till pays into the server in ledger.c. What that has acknowledged must be in its list at the end.
local ao = require "anyorder"
local socket = require "anyorder.socket"

local connection

---Repeats the request, on a new connection if need be, until it has an answer.
---@param request string
---@return string
local function ask(request)
    while true do
        connection = connection or socket.connect("ledger", 7300)
        if connection then connection:settimeout(1) end
        local answer = connection and connection:send(request .. "\n") and connection:receive()
        if answer then return answer end
        if connection then connection:close() end
        connection = nil
        socket.sleep(0.5)
    end
end

local function till()
    ao.on_start(function()
        for id = 1, ao.option_int("payments") do
            ask("PAY " .. id)
            ao.token_issue("payment", id)
        end
    end)
    ao.on("Audit", function()
        for id in ask("LIST"):gmatch("%d+") do ao.token_apply("payment", tonumber(id)) end
    end)
end

local function setup()
    ao.add_program("ledger", "ledger.node", {7300}, {allow = ao.option_text("allow")})
    ao.add_node("till", till)
    ao.token_kind("payment")
    ao.command("till", "Audit", ao.AFTER_HEAL + ao.seconds(5))
end

return {
    name = "ledger",
    setup = setup,
    options = {
        {name = "payments", summary = "how many the till makes", fallback = "2"},
        {name = "allow", summary = "the server's faults", fallback = "crash,reset,power_loss"},
    },
}
