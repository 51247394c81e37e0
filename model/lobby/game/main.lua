-- Starts the services.
local skynet = require "skynet"

skynet.start(function()
    for _, name in ipairs {"store", "wallet", "room", "login"} do skynet.newservice(name) end
    skynet.exit()
end)
