-- Keeps values by key, as a database would.
local skynet = require "skynet.manager"

local values = {}

skynet.start(function()
    skynet.dispatch("lua", function(_, _, command, key, value)
        if command == "set" then values[key] = value end
        skynet.retpack(values[key])
    end)
    skynet.register(".store")
end)
