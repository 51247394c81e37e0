-- Sends guidance.c four requests.
local ao = require "anyorder"
local socket = require "anyorder.socket"

local function setup()
    ao.add_program("lock", "guidance.node")
    ao.add_node("client", function()
        ao.on_start(function()
            local link = socket.connect("lock", 80)
            for _ = 1, 4 do link:send("abcd") link:receive() end
        end)
    end)
end

return {name = "guidance", setup = setup}
