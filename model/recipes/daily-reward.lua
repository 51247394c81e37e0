-- A reward is due once on each calendar day. Runs start at midnight, so a clock that is set back shows yesterday, and
-- today then comes a second time. A day must be later than the last one, and not merely another.
local ao = require "anyorder"

local function server()
    local last_day = ""
    ao.on("Claim", function()
        local today = os.date("%Y-%m-%d")
        if today == last_day or (today < last_day and not ao.option_has("bug", "on")) then return end
        last_day = today
        ao.token_issue("reward", today)
        ao.token_apply("reward", today)
    end)
end

local function setup()
    ao.add_node("server", server, {allow = "clock"})
    ao.contract {max_skew_us = ao.seconds(30)}
    ao.token_kind("reward")
    for second = 5, 45, 10 do ao.command("server", "Claim", ao.seconds(second)) end
end

return {
    name = "daily-reward",
    summary = "the wall clock is set back across midnight",
    options = {{name = "bug", choices = {{name = "on", summary = "any other day counts as a new one"}}}},
    setup = setup,
}
