-- A provider's webhooks arrive in any order. The app must go by the version in each, not by which came last.
local ao = require "anyorder"

local function provider()
    local subscription = {version = 0}
    ao.fields(subscription)
    ao.on("Change", function(change)
        subscription.status, subscription.version = change.status, subscription.version + 1
        ao.send("app", change.event, subscription)
    end)
end

local function app()
    local subscription = {version = 0}
    local function update(webhook)
        local is_old = webhook.version <= subscription.version
        if is_old and not ao.option_has("bug", "on") then return end
        subscription.status, subscription.version = webhook.status, webhook.version
    end
    ao.fields(subscription)
    ao.on("Created", update)
    ao.on("Updated", update)
end

local function setup()
    ao.add_node("provider", provider)
    ao.add_node("app", app)
    ao.link {from = "provider", to = "app", allow = "duplicate"}
    ao.agree("the app has the provider's status", "provider.status, app.status")
    ao.command("provider", "Change", 0, {event = "Created", status = "incomplete"})
    ao.command("provider", "Change", ao.ms(50), {event = "Updated", status = "active"})
end

return {
    name = "webhook-order",
    summary = "webhooks that overtake each other",
    options = {{name = "bug", choices = {{name = "on", summary = "the last webhook to arrive wins"}}}},
    setup = setup,
}
