-- A player reconnects, and the old connection's end arrives after the new login. Presence must go by session.
local ao = require "anyorder"

local function proxy()
    local sessions, session_of = 0, {}
    ao.on("Connect", function(command)
        sessions = sessions + 1
        session_of[command.player] = sessions
        ao.send("presence", "Login", {player = command.player, session = sessions})
    end)
    ao.on("Close", function(command)
        ao.send("presence", "Disconnect", {player = command.player, session = session_of[command.player]})
    end)
end

local function presence()
    local online, newest = {}, {}
    ao.fields {online = online}
    ao.on("Login", function(login)
        if login.session <= (newest[login.player] or 0) then return end
        online[login.player], newest[login.player] = true, login.session
    end)
    ao.on("Disconnect", function(disconnect)
        local is_old = disconnect.session < (newest[disconnect.player] or 0)
        if is_old and not ao.option_has("bug", "on") then return end
        online[disconnect.player] = nil
        newest[disconnect.player] = math.max(disconnect.session, newest[disconnect.player] or 0)
    end)
end

local function setup()
    ao.add_node("proxy", proxy)
    ao.add_node("presence", presence)
    ao.link {from = "proxy", to = "presence", allow = "duplicate"}
    ao.check {at_end = function() ao.assert(ao.state("presence").online.ann, "the player stays online") end}
    ao.command("proxy", "Connect", 0, {player = "ann"})
    ao.command("proxy", "Close", ao.seconds(1), {player = "ann"})
    ao.command("proxy", "Connect", ao.ms(1100), {player = "ann"})
end

return {
    name = "old-session",
    summary = "an old session's disconnect after the new login",
    options = {{name = "bug", choices = {{name = "on", summary = "a disconnect is keyed by player, not by session"}}}},
    setup = setup,
}
