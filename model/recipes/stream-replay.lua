-- After a rebalance, a consumer reads its stream again from an earlier event. Events that are each harmless to repeat
-- are not harmless to repeat in a row: it must keep the last offset that it applied.
local ao = require "anyorder"

local function broker()
    local offset = 0
    ao.on("Publish", function(event)
        offset = offset + 1
        if event.kind == "Opened" then ao.token_issue("welcome bonus", event.account) end
        ao.send("consumer", event.kind, {account = event.account, offset = offset})
    end)
end

local function consumer()
    local accounts, applied = {}, 0
    ao.fields(accounts)
    local function is_new(event)
        if event.offset <= applied and not ao.option_has("bug", "on") then return false end
        applied = event.offset
        return true
    end
    ao.on("Opened", function(event)
        if not is_new(event) or accounts[event.account] then return end
        accounts[event.account] = "open"
        ao.token_apply("welcome bonus", event.account)
    end)
    ao.on("Closed", function(event)
        if is_new(event) then accounts[event.account] = nil end
    end)
end

local function setup()
    ao.add_node("broker", broker)
    ao.add_node("consumer", consumer)
    ao.link {from = "broker", to = "consumer", ordered = true, allow = "redeliver"}
    ao.token_kind("welcome bonus")
    ao.command("broker", "Publish", 0, {kind = "Opened", account = "ann"})
    ao.command("broker", "Publish", ao.seconds(1), {kind = "Opened", account = "bob"})
    ao.command("broker", "Publish", ao.seconds(2), {kind = "Closed", account = "ann"})
end

return {
    name = "stream-replay",
    summary = "a stream starts over from an earlier event",
    options = {{name = "bug", choices = {{name = "on", summary = "only the account's state tells a repeat"}}}},
    setup = setup,
}
