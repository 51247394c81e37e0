-- Prints the same under LuaSocket, on the loopback address, as in a node.
local function try(socket, print)
    local function show(...)
        local all = table.pack(...)
        for at = 1, all.n do all[at] = math.tointeger(all[at]) or tostring(all[at]) end
        print(table.concat(all, " | "))
    end
    local listener = socket.bind("127.0.0.1", 0)
    local host, port = listener:getsockname()
    show(host, socket.bind(host, port))
    show(listener:settimeout(0.01), listener:accept())
    local client = socket.connect("127.0.0.1", port)
    listener:settimeout(nil)
    local server = listener:accept()
    show(tonumber((select(2, client:getpeername()))) == tonumber(port), client:setoption("tcp-nodelay", true))
    show(client:send("one\r\ntwo\nthr"), client:send("--ee and more--", 3, -3))
    show(server:receive(), server:receive("*l", ">"), server:receive(7, "+ "))
    server:settimeout(0.05)
    show(server:receive())
    show(server:receive(1))
    show(#socket.select({server, listener}, nil, 0.01), (select(3, socket.select({server}, {}, 0))))
    client:send(12)
    local readable, writable = socket.select({listener, server}, nil, 5)
    show(#readable, #writable, readable[1] == server, readable[server])
    show(client:shutdown("send"))
    server:settimeout(5)
    show(server:receive("*a"))
    show(server:receive())
    show(server:close(), client:receive(1))
    show(server:send("x"))
    listener:close()
    show(socket.connect(host, port))

    local receiver, sender = socket.udp(), socket.udp()
    show(receiver:setsockname("127.0.0.1", 0))
    host, port = receiver:getsockname()
    show(sender:sendto("first", host, port), sender:setpeername(host, port), sender:send("second"))
    local data, from = receiver:receivefrom(2)
    show(data, from, receiver:receive())
    receiver:settimeout(0.01)
    show(receiver:receive())
    local start = socket.gettime()
    socket.sleep(0.02)
    show(socket.gettime() - start > 0.015, (socket.dns.toip("127.0.0.1")))
end

local is_simulated, ao = pcall(require, "anyorder")
if not is_simulated then return try(require "socket", print) end

local socket = require "anyorder.socket"

local function datagrams()
    ao.add_node("sender", function()
        ao.on_start(function() socket.udp():sendto("ping", "receiver", 53) end)
    end)
    ao.add_node("receiver", function()
        ao.on_start(function()
            local own = socket.udp()
            own:setsockname("*", 53)
            while true do
                local data, host = own:receivefrom()
                ao.log("%s from %s", data, host)
            end
        end)
    end)
    ao.link {allow = "lose,duplicate"}
end

local function alone()
    ao.add_node("node", function()
        ao.on_start(function() try(socket, function(line) ao.log("%s", line) end) end)
    end)
end

return {name = "sockets", scenarios = {{name = "alone", setup = alone}, {name = "default", setup = datagrams}}}
