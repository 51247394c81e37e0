-- Two players at a card table, on an engine-style boundary. The business files in game/ run as they would ship.
-- luacheck: read globals Room Wallet Client Screen GetPlayer GetPlayerIds
local ao = require "anyorder"
local boundary = require "anyorder.boundary"
local tab = require "anyorder.tab"
local bugs = require "bugs"

local CLIENTS = {"C1", "C2"}
local ROUTES = {S = "GS", GameServer = "GS", PlayServer = "PS"}

---@param files string[]
---@param save_us? integer
local function load(files, save_us)
    boundary.load {files = files, routes = ROUTES, clients = CLIENTS, save_us = save_us}
    for _, bug in ipairs(bugs) do
        if _G[bug.module] and ao.option_has("bug", bug.name) then bug.plant() end
    end
end

---@param state? table
---@return table? all of it but its version, which depends on who revealed when
local function view(state)
    return state and {round = state.round, phase = state.phase, cards = state.cards, winner = state.winner}
end

local function play_server()
    load {"game/Room.lua"}
    ao.wrap(Room, "Settle", function(settle, room, serial, changes)
        for player, amount in pairs(changes) do
            ao.token_issue("gold", serial .. " for " .. player, {amount = amount})
        end
        ao.commit()
        return settle(room, serial, changes)
    end)
    ao.fields(function() return {table = view(Room.state), seats = Room.seats} end)
end

local function game_server()
    load({"game/Wallet.lua", "game/Lobby.lua"}, ao.seconds(5))
    ao.wrap(Wallet, "AddGold", function(add, wallet, player, amount, key)
        ao.token_apply("gold", key .. " for " .. player, {amount = amount})
        return add(wallet, player, amount, key)
    end)
    ao.fields(function()
        local gold = {}
        for _, player in ipairs(GetPlayerIds()) do gold[player] = GetPlayer(player).data.gold end
        return {gold = gold}
    end)
end

local function payment_service()
    local pack = tab.load("game/config/Packs.tab", {index = "Name"}).starter
    boundary.serve(function(_, charge)
        ao.token_issue("gold", (charge.order:gsub("-", " for ")), {amount = pack.Gold})
        ao.commit()
        return {paid = true}
    end)
end

local function client()
    local screen = require "anyorder.screen"
    load {"game/Client.lua", "game/Screen.lua"}
    ao.wrap(Screen, "PopResult", function(pop, self, state)
        ao.token_issue("popup", ao.self() .. " round " .. state.round)
        ao.token_apply("popup", ao.self() .. " round " .. state.round)
        return pop(self, state)
    end)
    ao.fields(function()
        return {gold = Client.gold, table = view(Client.state), screen = screen:fields(),
            sounds = ao.field_varies(screen.sounds)}
    end)
end

local function setup()
    ao.add_node("PS", play_server)
    ao.add_node("GS", game_server, {allow = "crash"})
    ao.add_node("pay", payment_service)
    for player, name in ipairs(CLIENTS) do
        ao.add_node(name, client, {allow = "crash"}) -- a client that crashes reconnects with nothing
        ao.agree("server = client = screen", (("GS.gold.#, C#.gold, C#.screen.Bar.Gold.text"):gsub("#", player)))
        ao.command(name, "Click", ao.ms(100 * player), {widget = "Lobby/Join"})
        ao.command(name, "Click", ao.seconds(1) + ao.ms(100 * player), {widget = "Table/Reveal"})
    end
    ao.command("C1", "Click", ao.seconds(2), {widget = "Bar/Buy"})
    ao.command("C1", "Click", ao.seconds(4), {widget = "Table/Reveal"})
    ao.agree("all see one table", "PS.table, C1.table, C2.table")
    ao.agree("both screens show one table", "C1.screen.Table, C2.screen.Table")
    ao.token_kind("gold", {where = "store"})
    ao.token_kind("popup", {where = "memory", at_most_once = true})
    ao.contract {allow = "duplicate", horizon_us = ao.seconds(8), settle_us = ao.seconds(20)}
    ao.link {from = "GS", to = "PS, pay", both_ways = true, allow = "lose, duplicate"}
end

local choices = {}
for position, bug in ipairs(bugs) do choices[position] = {name = bug.name, summary = bug.summary} end

return {
    name = "lua-table",
    summary = "a card table in Lua: play server, game server, payment service and two clients with screens",
    options = {{name = "bug", summary = "switches planted bugs on", choices = choices}, tab.option},
    setup = setup,
    tests = require "tests",
}
