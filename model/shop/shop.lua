-- A till sells and a ledger books each sale. The ledger has a bug: find it with `anyorder fuzz shop.lua`.
local ao = require "anyorder"

local function till()
    ao.on("Sell", function(command)
        ao.token_issue("sale", command.sale)
        ao.send("ledger", "Pay", {sale = command.sale})
    end)
end

local function ledger()
    local books, last_sale = {balance = 0}, nil
    ao.fields(books)
    ao.on("Pay", function(payment)
        if payment.sale == last_sale then return end -- the bug: it remembers one sale only
        last_sale, books.balance = payment.sale, books.balance + 100
        ao.token_apply("sale", payment.sale)
    end)
end

local function setup()
    ao.add_node("till", till)
    ao.add_node("ledger", ledger)
    ao.link {from = "till", to = "ledger", allow = "duplicate"}
    ao.token_kind("sale")
    ao.command("till", "Sell", 0, {sale = 1})
    ao.command("till", "Sell", ao.ms(10), {sale = 2})
end

return {name = "shop", summary = "a till and a ledger that can book one sale twice", setup = setup}
