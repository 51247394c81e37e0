-- A server restarts as version 2, which keeps gold in cents, and converts the old save as it starts. The converted
-- save and the mark that says so must be one commit, or a crash in between converts it twice.
local ao = require "anyorder"

local function server()
    ao.fields(function() return {gold = ao.store_get("gold")} end)
    ao.on("Deploy", function() ao.restart {version = 2, after_us = ao.seconds(1)} end)
    ao.on_start(function()
        if ao.last_start().version < 2 or ao.store_get("format") == 2 then return end
        ao.store_put("gold", ao.store_get("gold") * 100)
        if ao.option_has("bug", "on") then ao.commit() end
        ao.store_put("format", 2)
        ao.commit()
    end)
end

local function setup()
    ao.add_node("server", server, {allow = "crash"})
    ao.store_fill("server", "gold", 25)
    ao.command("server", "Deploy", ao.seconds(1))
end

return {
    name = "save-upgrade",
    summary = "a crash in the middle of an upgrade",
    options = {{name = "bug", choices = {{name = "on", summary = "the save and its format are committed apart"}}}},
    setup = setup,
}
