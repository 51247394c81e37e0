-- A late update must not bring back what was deleted. Checking versions is not enough: deleting needs a tombstone.
local ao = require "anyorder"

local function provider()
    local version = 0
    ao.on("Change", function(change)
        version = version + 1
        ao.send("app", change.event, {id = change.id, plan = change.plan, version = version})
    end)
end

local function app()
    local plans, versions = {}, {}
    ao.fields {plans = plans}
    ao.on("Updated", function(webhook)
        if webhook.version <= (versions[webhook.id] or 0) then return end
        plans[webhook.id], versions[webhook.id] = webhook.plan, webhook.version
    end)
    ao.on("Deleted", function(webhook)
        plans[webhook.id], versions[webhook.id] = nil, webhook.version
        if ao.option_has("bug", "on") then versions[webhook.id] = nil end
    end)
end

local function stays_cancelled()
    local plan = ao.state("app").plans.sub_1
    ao.assert(plan == nil, "it stays cancelled", "the app still has the plan %s", plan)
end

local function setup()
    ao.add_node("provider", provider)
    ao.add_node("app", app)
    ao.link {from = "provider", to = "app", allow = "duplicate"}
    ao.check {at_end = stays_cancelled}
    ao.command("provider", "Change", 0, {event = "Updated", id = "sub_1", plan = "basic"})
    ao.command("provider", "Change", ao.ms(50), {event = "Updated", id = "sub_1", plan = "pro"})
    ao.command("provider", "Change", ao.ms(100), {event = "Deleted", id = "sub_1"})
end

return {
    name = "resurrection",
    summary = "an update that arrives after the deletion",
    options = {{name = "bug", choices = {{name = "on", summary = "deleting leaves no tombstone"}}}},
    setup = setup,
}
