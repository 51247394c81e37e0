local skynet = require "skynet"
local socket = require "skynet.socket"

skynet.start(function()
    local listener = socket.listen("0.0.0.0", 80)
    skynet.newservice("idle")
    local count = assert(io.open("boots")):read("n") + 1
    io.open("boots", "w"):write(count):close()
    socket.start(listener, function(id)
        socket.start(id)
        socket.write(id, count .. "\n")
    end)
end)
