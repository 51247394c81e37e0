-- A model for tests of pins and budgets. The option `bug` lists what is wrong with it.
local ao = require "anyorder"

local function has(bug) return ao.option_has("bug", bug) end
local function deliver(parcel) ao.token_apply("parcel", parcel) end

local function depot()
    ao.on("Ship", function(order)
        ao.token_issue("parcel", order.parcel)
        ao.send(order.by, "Carry", order.parcel)
        ao.send("office", "Note", order.parcel)
    end)
end

local function van()
    local seen = {}
    ao.on("Carry", function(parcel)
        if has("van") or not seen[parcel] then deliver(parcel) end
        seen[parcel] = true
    end)
end

local function bike()
    local seen = {}
    ao.on("Carry", function(parcel)
        if has("bike") or not seen[parcel] then deliver(parcel) end
        seen[parcel] = true
    end)
end

-- Each round costs real time, so that the limit on events is far away.
local function spin()
    ao.on("Spin", function()
        for _ = 1, 100000 do local _ = {} end
        ao.send("office", "Spin")
    end)
end

local function office()
    local books, seen = {notes = 0}, {}
    ao.fields(books)
    spin()
    ao.on_start(function() ao.assert(not has("unlucky") or ao.random("luck", 16) ~= 5, "luck holds") end)
    ao.on("Note", function(parcel)
        ao.assert(not has("always"), "notes are taken")
        if has("spin") or (has("spin-on-repeat") and seen[parcel]) then ao.send("office", "Spin") end
        if has("count") or not seen[parcel] then books.notes = books.notes + 1 end
        seen[parcel] = true
    end)
end

local function scenario(name, carriers)
    return {name = name, setup = function()
        for parcel, by in ipairs(carriers) do
            ao.command("depot", "Ship", ao.ms(10 * parcel), {parcel = parcel, by = by})
        end
    end}
end

local function setup()
    ao.add_node("depot", depot)
    ao.add_node("van", van)
    ao.add_node("bike", bike)
    ao.add_node("office", office)
    for _, to in ipairs {"van", "bike", "office"} do ao.link {from = "depot", to = to, allow = "duplicate"} end
    ao.token_kind("parcel")
    ao.check {at_end = function() ao.assert(not has("audit"), "the audit passes") end}
end

return {name = "depot", setup = setup, options = {{name = "bug", summary = "what is wrong"}},
        scenarios = {scenario("vans", {"van", "van"}), scenario("bikes", {"bike", "bike"}),
                     scenario("mixed", {"van", "bike"})}}
