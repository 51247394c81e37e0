-- A worker can crash between paying and noting that it paid. It must save the transfer's id before it sends it.
local ao = require "anyorder"

local function database()
    local payouts = {[7] = {amount = 250, status = "due"}}
    ao.fields(function() return {status = payouts[7].status} end)
    ao.on("Update", function(update, from)
        local payout = payouts[update.payout]
        payout.transfer, payout.status = payout.transfer or update.transfer, update.status or payout.status
        ao.send(from, "Reply", {request = update.request, value = payout})
    end)
end

local function bank()
    local account, seen = {paid = 0}, {}
    ao.fields(account)
    ao.on("Transfer", function(transfer, from)
        if not seen[transfer.id] then
            seen[transfer.id], account.paid = true, account.paid + transfer.amount
            ao.token_apply("payout", transfer.payout, {amount = transfer.amount})
        end
        ao.send(from, "Reply", {request = transfer.request})
    end)
end

local function worker()
    ---Sends a request, and waits for the value in its reply.
    local function call(node, type, body)
        body.request = ao.random("requests", 1 << 32)
        ao.send(node, type, body)
        return ao.wait(body.request)
    end
    ao.on("Reply", function(reply) ao.wake(reply.request, reply.value) end)

    ao.on_start(function() -- at first, and again to recover from each crash
        local payout = call("database", "Update", {payout = 7})
        if payout.status == "paid" then return end
        ao.token_issue("payout", 7, {amount = payout.amount})
        local id = payout.transfer or ao.random("transfers", 1 << 32)
        if not ao.option_has("bug", "on") then id = call("database", "Update", {payout = 7, transfer = id}).transfer end
        call("bank", "Transfer", {id = id, payout = 7, amount = payout.amount})
        call("database", "Update", {payout = 7, transfer = id, status = "paid"})
    end)
end

local function setup()
    ao.add_node("worker", worker, {allow = "crash"})
    ao.add_node("database", database)
    ao.add_node("bank", bank)
    ao.token_kind("payout")
end

return {
    name = "payout-recovery",
    summary = "a crash between sending a transfer and saving its id",
    options = {{name = "bug", choices = {{name = "on", summary = "the transfer's id is saved only after sending"}}}},
    setup = setup,
}
