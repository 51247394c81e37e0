-- An auction picks its winner, and is marked closed when the wallet has answered. A bid that comes in between is
-- taken, and its deposit is never returned. It must close before it settles.
local ao = require "anyorder"

local function auction()
    local bids, is_open = {}, true
    ao.on_start(function() ao.timer_set("Close", ao.seconds(10)) end)
    ao.on("Bid", function(bid)
        if not is_open then return end
        bids[#bids + 1] = bid.player
        ao.token_issue("deposit", bid.player)
    end)
    ao.on("Close", function()
        is_open = ao.option_has("bug", "on")
        ao.send("wallet", "Settle", bids)
    end)
    ao.on("Settled", function() is_open = false end)
end

local function wallet()
    ao.on("Settle", function(players)
        for _, player in ipairs(players) do ao.token_apply("deposit", player) end
        ao.send("auction", "Settled")
    end)
end

local function setup()
    ao.add_node("auction", auction)
    ao.add_node("wallet", wallet)
    ao.token_kind("deposit")
    ao.command("auction", "Bid", ao.seconds(1), {player = "ann"})
    ao.command("auction", "Bid", ao.seconds(2), {player = "bob"}, {latest_us = ao.seconds(15)})
end

return {
    name = "last-second-bid",
    summary = "a command comes while an auction settles",
    options = {{name = "bug", choices = {{name = "on", summary = "the auction stays open until it is settled"}}}},
    setup = setup,
}
