-- A model that uses the whole Lua API. It must keep working unchanged.
local ao = require "anyorder"
local tab = require "anyorder.tab"
local insist = require "helpers"

local function till(name)
    local screen = require "anyorder.screen"
    local prices = tab.load("Prices.tab",
        {index = "ID", encoding = "UTF-8", separators = "/", type_row = 2, types = {uint = "int"}})
    insist(ao.read_file("Prices.tab"):find("ID\t") == 1 and ao.read_file("layout.xml", "GBK"):find("<") == 1)
    local shop, state = {}, {total = 0, drawn = {}}
    function shop.sell(sale, price)
        repeat
            ao.send("ledger", "Pay", {sale = sale, price = price})
        until ao.wait(sale, ao.ms(100))
        state.total = state.total + price
        screen:find("Total"):set {text = state.total}
    end
    ao.wrap(shop, "sell", function(sell, sale, price)
        ao.token_issue("sale", sale, {amount = price, payee = name})
        ao.commit()
        return sell(sale, price)
    end)
    screen:load("layout.xml", function(element)
        return element.attributes.id and {name = element.attributes.id, text = element.text}
    end, {encoding = "UTF-8"})
    local button = screen:add {name = "Roll", shown = true, x = 1, y = 2, z = 3, alpha = 0.5}
    button:on("click", function()
        ao.random_open("dice", "round")
        local order = {}
        for key in pairs {z = 1, [{}] = 1, a = 1, 1} do order[#order + 1] = tostring(key) end
        state.drawn = {ao.random("dice", 1000), math.random(1000), math.random(), os.date("%c", 0), order}
        print(os.time(), os.date(), state.drawn)
        button:animate {frames = 9}:stop()
        button:animate {frames = 2, to = {x = 9}, finish = function() screen.play("ring") end}
        screen:add {name = "Spark"}:remove()
        insist(button:is_visible() and not screen:has("Spark") and ao.self() == name)
    end)
    ao.on("Sell", function(command, _, _, id)
        insist(id > 0)
        shop.sell(command.sale, prices[command.item].Gold + ao.option_int("tax"))
    end, {ready = function() return ao.now() >= 0 end, optional = true, site = shop.sell})
    ao.on("Paid", function(receipt) ao.wake(receipt.sale, true) end)
    ao.on("Audit", function() ao.sql_send("db", "Rows", "INSERT INTO audits VALUES (?, ?)", {1, state.total}, 5) end)
    ao.on("Rows", function(rows) state.audit = {rows.tag, rows.changes, rows.error} end)
    ao.fields(function()
        return {state = state, tags = prices[1].Tags, screen = screen:fields(), sounds = screen.sounds}
    end)
end

local function ledger()
    local starts = 0
    ao.on_start(function()
        starts = starts + 1
        ao.timer_set("Tick", ao.seconds(1), {periodic = true, group = "clock", payload = {left = 1}})
    end)
    ao.on("*", function(payload, _, type)
        insist(type == "Tick" and payload.left == 1 and ao.timer_count {group = "clock"} == 1)
        ao.timer_cancel {name = "Tick"}
        ao.effect("chime")
    end)
    ao.on("Pay", function(payment, from)
        if ao.maybe("busy") then return ao.log("busy at %d", ao.now()) end
        if not ao.store_get("sale " .. payment.sale) then
            ao.store_put("sale " .. payment.sale, payment.price)
            ao.store_put("total", (ao.store_get("total") or 0) + payment.price)
            ao.token_apply("sale", payment.sale, {amount = payment.price, payee = from})
            ao.token_issue("coupon", "for " .. payment.sale)
            local settle_coupon = payment.sale == 1 and ao.token_cancel or ao.token_apply
            settle_coupon("coupon", "for " .. payment.sale)
            ao.commit()
        end
        ao.report("one price", payment.sale, payment.price)
        ao.feature("sale", payment.sale)
        ao.reached("a sale")
        ao.send(from, "Paid", {sale = payment.sale})
    end)
    ao.fields(function()
        local keys = {}
        for key in function(_, last) return ao.store_next(last) end do keys[#keys + 1] = key end
        return {total = ao.store_get("total"), keys = ao.field_set(keys), starts = ao.field_varies(starts)}
    end)
end

local function setup()
    ao.add_node("till", till)
    ao.add_node("ledger", ledger, {allow = {"crash", "pause", "late_timers"}, process = "back office"})
    ao.add_database("db", "CREATE TABLE audits (id INTEGER PRIMARY KEY, total)", {tables = "audits", allow = "pause"})
    ao.link {from = "till", to = "ledger", both_ways = true, allow = "lose, duplicate", max_delay_us = ao.seconds(1)}
    ao.link {type = "Rows", ordered = true, latency_us = ao.ms(2)}
    ao.contract {horizon_us = ao.seconds(2), settle_us = ao.seconds(5), max_drops = 5, max_crashes = 2,
        max_delay_us = ao.seconds(2), max_outage_us = ao.seconds(1), max_events = 5000}
    ao.token_kind("sale", {where = "store"})
    ao.token_kind("coupon", {where = "store", at_most_once = true, replicas = "ledger"})
    ao.sometimes("a sale")
    ao.agree("the till shows the ledger's total", "ledger.total, till.screen.Total.text")
    ao.agree("the till has the ledger's total", {"ledger.total", "till.state.total"})
    ao.check {nodes = "ledger", after_step = function()
        ao.monotone("the total", ao.store_get("total") or 0, {key = 1, falling = false, stored = true})
    end}
    ao.check {name = "audited", goal = function() return ao.state("till").state.audit end, at_end = function()
        local audited = ao.sql_read("db", "SELECT total FROM audits WHERE id = ?", {1})[1]
        ao.assert(audited.total == ao.store_get("total", "ledger"), "the audit is right", "it has %d", audited.total)
        ao.outcome(ao.option_has("mood", "good") and ao.option_text("mood") or "plain")
    end}
end

local function workload()
    for sale = 1, 2 do ao.command("till", "Sell", ao.ms(sale), {sale = sale, item = 1 + ao.random("items", 2)}) end
    ao.command("till", "Click", ao.ms(5), {widget = "Roll"})
    ao.command("till", "Audit", ao.AFTER_HEAL + ao.seconds(1))
end

local function every_verb()
    local script = ao.script_open {scenario = "day", set = "tax=1", workload = 1, without_commands = true,
        horizon_us = ao.seconds(9)}
    local before = script:snapshot()
    script:drop("till->ledger Pay", 1)
    script:lag("ledger->till Paid", ao.ms(1))
    script:fault("pause db at 1s for 1ms")
    script:command("till", "Sell", {sale = 1, item = 1})
    script:expect(script:step(), "till command Sell #1")
    script:run_until_field("till.state.total", 11)
    script:expect(script:diff(before, "ledger.total"), "ledger.total absent -> 11\n")
    script:hold("ledger->till Paid")
    script:duplicate("till->ledger Pay", 1)
    script:inject("till", "ledger", "Pay", {sale = 1, price = 11})
    script:run_for(ao.ms(10))
    script:release("ledger->till Paid")
    script:crash("ledger")
    script:restart("ledger")
    script:run_events("ledger timer Tick", 1)
    script:force_random("till", "coin", 1)
    script:expect(script:call("till", function(bound) return ao.random("coin", bound) end, 2), 1)
    script:command("till", "Audit")
    script:run_until(function() return script:field("db.audits.1.total") == "11" end)
    script:finish()
    script:expect_field("ledger.total", 11)
    script:expect(script:count("till->ledger Pay"), 3)
    ao.expect_no_failure(300, {scenario = "day"})
end

return {
    name = "whole-api",
    summary = "every function of the Lua API",
    rules = 2,
    max_memory_mb = 16,
    max_instructions = 1000000,
    options = {{name = "tax", summary = "added to each price", fallback = "0"}, tab.option,
        {name = "mood", choices = {{name = "good", summary = "names the outcome"}}}},
    scenarios = {{name = "day", summary = "two sales", setup = function() end, workload = workload}},
    setup = setup,
    tests = {every_verb = every_verb},
}
