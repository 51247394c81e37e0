-- Starts the first service of the game.
local skynet = require "skynet"

skynet.start(function()
    pcall(skynet.newservice, skynet.getenv("start"))
    skynet.exit()
end)
