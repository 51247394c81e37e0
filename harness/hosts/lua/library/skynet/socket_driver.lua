-- The module "skynet.socketdriver": a service's requests to the socket thread, and its buffers.
local private = require "anyorder.private"
local mail = require "anyorder.skynet.mail"
local services = require "anyorder.skynet.services"
local sockets = require "anyorder.skynet.sockets"

local function nothing() end

local shared = {drop = nothing, nodelay = nothing}

function shared.unpack(event)
    return table.unpack(event)
end

function shared.buffer()
    return {bytes = ""}
end

function shared.push(buffer, _, bytes)
    buffer.bytes = buffer.bytes .. bytes
    return #buffer.bytes
end

---@param buffer {bytes: string}
---@param size integer
---@param skipped integer
---@return string
local function take(buffer, size, skipped)
    local taken = buffer.bytes:sub(1, size)
    buffer.bytes = buffer.bytes:sub(size + skipped + 1)
    return taken
end

function shared.pop(buffer, _, size)
    return size > 0 and size <= #buffer.bytes and take(buffer, size, 0) or nil, #buffer.bytes
end

function shared.readall(buffer)
    return take(buffer, #buffer.bytes, 0)
end

function shared.clear(buffer)
    if buffer then buffer.bytes = "" end
end

-- With no pool it only looks.
function shared.readline(buffer, pool, separator)
    local at = buffer.bytes:find(separator, 1, true)
    return at and (not pool or take(buffer, at - 1, #separator))
end

function shared.header(bytes)
    if #bytes < 1 or #bytes > 4 then error("Invalid read " .. bytes, 2) end
    return (string.unpack(">I" .. #bytes, bytes))
end

function shared.str2p(bytes)
    return bytes, #bytes
end

function shared.udp_address(address)
    local host, port = address:match("^(.*):(%d+)$")
    return host, tonumber(port)
end

function shared.resolve(name)
    local address = private.look_up(name)
    if not address then error("getaddrinfo error: Name or service not known", 2) end
    return {{family = "ipv4", addr = address}}
end

function shared.info()
    local list = {}
    for at, each in ipairs(sockets.all()) do
        local kind = ({listener = "LISTEN", tcp = "TCP", udp = "UDP", input = "BIND"})[each.kind]
        list[at] = {id = each.id, address = each.owner.address, type = kind, wbuffer = #each.unsent}
    end
    return list
end

---@param host string
---@param port integer|string|nil nil if the host has it
---@return string host, integer port
local function split(host, port)
    if not port then host, port = host:match("^%[?(.-)%]?:(%d+)$") end
    if not host then error("Invalid address", 3) end
    return host, math.tointeger(tonumber(port)) or 0
end

---The model can say which node is behind a port.
---@param host string
---@param port integer
---@return string host, integer port
local function route(host, port)
    return (services.settings.ports or {})[port] or (host == "::1" or host == "::") and "127.0.0.1" or host, port
end

---@param data string|string[]|userdata
---@param size integer?
---@return string
local function bytes_of(data, size)
    if type(data) == "table" then return table.concat(data) end
    if data == nil then error("bad argument #2 to 'send' (string expected, got nil)", 3) end
    return private.message_text(data, size)
end

---@param socket anyorder.skynet.Socket
---@param service anyorder.skynet.Service
local function start(socket, service)
    if socket.has_told_close then return sockets.tell(service, sockets.ERROR, socket.id, 0, "socket closed") end
    sockets.tell(service, sockets.OPEN, socket.id, 0, socket.was_started and "transfer" or "start")
    socket.owner, socket.was_started, socket.is_reading = service, true, true
end

---@param service anyorder.skynet.Service
---@return table
return function(service)
    local driver = setmetatable({}, {__index = shared})

    ---It comes after all that the service has sent.
    ---@param id integer
    ---@param change fun(socket: anyorder.skynet.Socket)
    ---@param if_closed function?
    local function request(id, change, if_closed)
        if not math.type(id) then error(("bad argument #1 (number expected, got %s)"):format(type(id)), 3) end
        mail.post(service, {act = function()
            local socket = sockets.find(id)
            if socket then change(socket) elseif if_closed then if_closed() end
            if sockets.find(id) then sockets.serve(socket) end
        end})
    end

    function driver.connect(host, port)
        host, port = route(split(host, port))
        if port == 0 then error("Invalid port", 2) end
        local id = sockets.add(service, "tcp").id
        request(id, function(socket) sockets.connect(socket, host, port) end)
        return id
    end

    function driver.listen(host, port)
        host, port = split(host, port)
        for _, other in ipairs(sockets.all()) do
            if other.kind == "listener" and other.port == port then error("Listen error", 2) end
        end
        local socket = sockets.add(service, "listener")
        socket.port = port
        if (mail.is_in_run() or port == 0) and not sockets.bind(socket) then
            sockets.remove(socket)
            error("Listen error", 2)
        end
        sockets.tell(service, sockets.OPEN, socket.id, socket.port, host)
        return socket.id
    end

    function driver.bind()
        local id = sockets.add(service, "input").id
        sockets.tell(service, sockets.OPEN, id, 0, "binding")
        return id
    end

    function driver.start(id)
        request(id, function(socket) start(socket, service) end,
                function() sockets.tell(service, sockets.ERROR, id, 0, "invalid socket") end)
    end

    function driver.pause(id)
        request(id, function(socket) socket.is_reading = false end)
    end

    ---@param id integer
    ---@param waits boolean for what has not been sent
    local function close(id, waits)
        request(id, function(socket)
            sockets.tell_close(socket)
            socket.is_closing = true
            if not waits or socket.unsent == "" then sockets.remove(socket) end
        end)
    end

    function driver.close(id)
        close(id, true)
    end

    function driver.shutdown(id)
        close(id, false)
    end

    function driver.send(id, data, size)
        local bytes, is_open = bytes_of(data, size), sockets.find(id) and not sockets.find(id).is_closing
        request(id, function(socket)
            if socket.kind == "udp" and socket.host then
                private.socket_send(socket.number, bytes, socket.host, socket.peer_port)
            elseif socket.kind == "tcp" and (socket.was_started or socket.is_connecting) and not socket.is_closing then
                socket.unsent = socket.unsent .. bytes
            end
        end)
        return is_open or false
    end
    driver.lsend = driver.send

    function driver.udp(host, port)
        local socket = sockets.add(service, "udp")
        socket.port, socket.is_reading = host and select(2, split(host, port)) or 0, true
        if sockets.bind(socket) then return socket.id end
        sockets.remove(socket)
        error("udp init failed", 2)
    end
    driver.udp_listen = driver.udp

    function driver.udp_connect(id, host, port)
        host, port = route(split(host, port))
        request(id, function(socket) socket.host, socket.peer_port = host, port end)
    end

    function driver.udp_dial(host, port)
        local id = driver.udp()
        driver.udp_connect(id, host, port)
        return id
    end

    function driver.udp_send(id, address, data, size)
        local bytes = bytes_of(data, size)
        request(id, function(socket) private.socket_send(socket.number, bytes, shared.udp_address(address)) end)
        return sockets.find(id) ~= nil
    end

    return driver
end
