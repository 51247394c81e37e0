-- A producer and a worker use the job server in server/. Each job must be in its ledger once, with its amount.
local ao = require "anyorder"
local socket = require "anyorder.socket"

local PORT, JOBS = 7400, 3

local bugs = {
    {name = "two-commits", summary = "a job is marked as paid in one transaction, and paid in the next"},
    {name = "no-sync", summary = "SQLite runs with synchronous = OFF"},
    {name = "whole-reads", summary = "what one read gives is taken for a whole request"},
    {name = "only-eof", summary = "a job is given back when its connection is closed, but not when that is reset"},
    {name = "full-is-fine", summary = "SQLITE_FULL is taken for success"},
    {name = "lock-let-go", summary = "a thread lets go of the lock between finding a job and paying for it"},
}

---@type anyorder.socket.Tcp?
local connection

---Repeats the request, on a new connection if need be, until it has an answer.
---@param request string
---@return string
local function ask(request)
    while true do
        connection = connection or socket.tcp()
        connection:settimeout(1)
        local answer = (connection:getpeername() or connection:connect("server", PORT))
            and connection:send(request .. "\n") and connection:receive()
        if answer and answer ~= "RETRY" then return answer end
        connection:close()
        connection = nil
        socket.sleep(0.2)
    end
end

local function producer()
    ao.on_start(function()
        for id = 1, JOBS do
            ao.token_issue("job", id, {amount = 125 * id})
            ask(("PUT %d %d"):format(id, 125 * id))
        end
    end)
    ao.on("Audit", function()
        for id, amount in ask("LEDGER"):gmatch("(%d+):(%d+)") do
            ao.token_apply("job", tonumber(id), {amount = tonumber(amount)})
        end
    end)
end

local function worker()
    local done = {}
    ao.fields(done)
    ao.on_start(function()
        socket.sleep(0.02)
        while not (done[1] and done[2] and done[3]) do
            local id = tonumber(ask("TAKE"):match("JOB (%d+)"))
            if id then done[id] = ask("DONE " .. id) else socket.sleep(0.5) end
        end
    end)
end

local function setup()
    local arguments = {PORT, ao.option_text("journal")}
    for _, bug in ipairs(bugs) do
        if ao.option_has("bug", bug.name) then arguments[#arguments + 1] = bug.name end
    end
    ao.add_program("server", "server/queued.node", arguments, {allow = ao.option_text("allow")})
    ao.add_node("producer", producer)
    ao.add_node("worker", worker)
    ao.name_writes(function(data) return data:match("^%u+") end)
    ao.contract {horizon_us = ao.seconds(2)}
    ao.token_kind("job")
    ao.command("producer", "Audit", ao.AFTER_HEAL + ao.seconds(4))
end

return {
    name = "queue",
    summary = "a durable job server on libevent and SQLite, unmodified",
    setup = setup,
    options = {
        {name = "bug", summary = "a bug to switch on", choices = bugs},
        {name = "journal", summary = "SQLite's journal mode", fallback = "wal"},
        {name = "allow", summary = "the server's faults", fallback = "everything,power_loss,reset,disk_errors"},
    },
}
