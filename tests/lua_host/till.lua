-- A till that pays from a coroutine, and waits there for the bank's answer. The tests name its lines.
local ao = require "anyorder"

---@param amount integer
local function pay(amount)
    local fee = amount // 10
    ao.send("bank", "Pay", {amount = amount, fee = fee})
end

local function till()
    local books = {answers = {}}
    ao.fields(books)
    ao.on("Sell", function(sale)
        local worker = coroutine.wrap(function()
            pay(sale.amount)
            local answer = ao.wait("paid", ao.seconds(1))
            books.answers[1] = answer or "none"
            ao.commit()
        end)
        worker()
    end)
    ao.on("Paid", function(answer)
        ao.wake("paid", answer)
    end)
end

local function bank()
    ao.on("Pay", function() ao.send("till", "Paid", "yes") end)
end

local function setup()
    ao.add_node("till", till)
    ao.add_node("bank", bank)
    ao.command("till", "Sell", 0, {amount = 50})
end

return {name = "till", setup = setup}
