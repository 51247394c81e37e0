local skynet = require "skynet"

if ... then require(...) end
rawset(string, "shout", string.upper)
rawset(_G, "kept", setmetatable({}, {__gc = function() io.open("last-words", "w"):write("finalized"):close() end}))

local commands = {exit = skynet.exit, note = function() end}

function commands.count()
    rawset(_G, "count", (rawget(_G, "count") or 0) + 1)
    return rawget(_G, "count")
end

function commands.shout(text)
    return text:shout()
end

function commands.pass(address, mark)
    skynet.send(address, "lua", "note", mark)
end

function commands.fail(nothing)
    return nothing.field
end

skynet.start(function()
    skynet.dispatch("lua", function(_, _, command, ...) skynet.retpack(commands[command](...)) end)
end)
