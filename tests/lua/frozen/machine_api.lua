-- Uses each function for programs and machines, and puts what it gives into the digest.
local ao = require "anyorder"
local socket = require "anyorder.socket"

local function client()
    local seen = {}
    ao.fields(seen)
    ao.on_start(function()
        socket.sleep(0.01)
        local connection = assert(socket.connect("greeter", 7))
        connection:send("NAME ada\n")
        seen.answer = connection:receive("*a")
        seen.kept = ao.machine_file("greeter", "/data/last")
        seen.names = ao.machine_folder("greeter", "/data")
    end)
end

local function setup()
    ao.add_program("greeter", "greeter.node", {7}, {environment = {END = "!"}, on_exit = "stop"})
    ao.add_file("greeter", "/data/greeting", "hello")
    ao.add_copy("greeter", "/data/source", "greeter.c")
    ao.add_node("client", client)
    ao.name_writes(function(data) return data:match("^%u+") end)
end

return {name = "machine-api", setup = setup}
