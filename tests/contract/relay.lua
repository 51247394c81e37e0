-- A courier sends a parcel's notice a few times, and the depot stores that it came.
local ao = require "anyorder"

local function courier()
    local sent = 0
    local function send()
        ao.token_issue("parcel", 1)
        ao.commit()
        ao.send("depot", "Notice")
        sent = sent + 1
        if sent < ao.option_int("tries") then ao.timer_set("Again", ao.ms(300)) end
    end
    ao.on("Go", send)
    ao.on("Again", send)
end

local function depot()
    ao.on("Notice", function()
        if ao.store_get("came") then return end
        ao.store_put("came", true)
        ao.token_apply("parcel", 1)
        ao.commit()
    end)
end

local function setup()
    ao.add_node("courier", courier)
    ao.add_node("depot", depot, {allow = "crash"})
    ao.link {allow = "lose"}
    for _, bound in ipairs {"max_drops", "max_crashes", "max_delay_us", "max_outage_us"} do
        if ao.option_text(bound) then ao.contract {[bound] = ao.option_int(bound)} end
    end
    ao.token_kind("parcel", {where = "store"})
    ao.command("courier", "Go", 0)
end

local function with_rule(name, rule)
    return {name = name, summary = "a rule for the courier's link", setup = function()
        rule.from = "courier"
        ao.link(rule)
    end}
end

local options = {{name = "tries", summary = "notices", fallback = "1"}}
for _, name in ipairs {"max_drops", "max_crashes", "max_delay_us", "max_outage_us"} do
    options[#options + 1] = {name = name, summary = name}
end
return {name = "relay", setup = setup, options = options, scenarios = {
    {name = "plain", summary = "no more rules"},
    with_rule("slow", {latency_us = ao.ms(7)}),
    with_rule("ordered", {ordered = true}),
    with_rule("safe", {allow = "nothing", latency_us = ao.ms(7)})}}
