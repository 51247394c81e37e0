-- skynet's socket thread. It tells a socket's owner of each event with a message {type, id, number, text, address}.
local ao = require "anyorder"
local private = require "anyorder.private"
local mail = require "anyorder.skynet.mail"
local services = require "anyorder.skynet.services"

---@class anyorder.skynet.Socket
---@field id integer
---@field owner anyorder.skynet.Service
---@field kind "listener"|"tcp"|"udp"|"input"
---@field number integer? the machine's
---@field host string?
---@field port integer?
---@field is_connecting boolean?
---@field is_reading boolean?
---@field was_started boolean?
---@field has_told_close boolean?
---@field is_closing boolean?
---@field has_failed boolean?
---@field peer_port integer? of a connected UDP socket
---@field unsent string
---@field peer anyorder.skynet.Socket? one within the process, which needs no machine and so no run
---@field unread string what such a peer has sent
---@field backlog anyorder.skynet.Socket[] such connections that wait to be accepted

local sockets = {DATA = 1, OPEN = 2, CLOSE = 3, ACCEPT = 4, ERROR = 5, UDP = 6}
local FIRST_FREE_PORT = 32768
local verbs = {"data", "open", "close", "accept", "error", "datagram"}

---@type table<integer, anyorder.skynet.Socket>, anyorder.skynet.Socket[]
local by_id, all
local thread, last_id

function sockets.reset()
    by_id, all, thread, last_id = {}, {}, mail.add_sender {name = "socket"}, 0
end

---@param owner anyorder.skynet.Service
---@param kind string
---@return anyorder.skynet.Socket
function sockets.add(owner, kind)
    last_id = last_id + 1
    by_id[last_id] = {id = last_id, owner = owner, kind = kind, unsent = "", unread = "", backlog = {}}
    all[#all + 1] = by_id[last_id]
    return by_id[last_id]
end

---@param id integer
---@return anyorder.skynet.Socket?
function sockets.find(id)
    return by_id[id]
end

---@return anyorder.skynet.Socket[]
function sockets.all()
    return all
end

---@param owner anyorder.skynet.Service
---@param kind integer
function sockets.tell(owner, kind, ...)
    services.post(thread, owner, 0, services.SOCKET, 0, {kind, ...}, verbs[kind])
end

---@param socket anyorder.skynet.Socket
function sockets.remove(socket)
    if socket.number then private.socket_close(socket.number) end
    by_id[socket.id], socket.number = nil, nil
    for at, each in ipairs(all) do
        if each == socket then table.remove(all, at) end
    end
    for _, waiting in ipairs(socket.backlog) do sockets.remove(waiting) end
    if socket.peer then sockets.serve(socket.peer) end
end

---Whatever host it names, it listens on all of the machine's addresses.
---@param socket anyorder.skynet.Socket
---@return boolean
function sockets.bind(socket)
    socket.number = private.socket_open(socket.kind == "udp")
    private.socket_set_option(socket.number, "reuseaddr", socket.kind ~= "udp")
    if not private.socket_bind(socket.number, "*", socket.port) then return false end
    socket.port = select(2, private.socket_address(socket.number, false))
    return socket.kind == "udp" or private.socket_listen(socket.number) ~= nil
end

---@param failure string
---@return string as strerror() has it
local function system_words(failure)
    return failure == "closed" and "Broken pipe" or (failure:gsub("^%l", string.upper))
end

---@param socket anyorder.skynet.Socket
local function go_on_connecting(socket)
    local result, failure = private.socket_connect(socket.number, socket.host, socket.port)
    if failure == "timeout" then return end
    socket.is_connecting, socket.is_reading, socket.was_started = false, true, true
    if result then return sockets.tell(socket.owner, sockets.OPEN, socket.id, 0, socket.host) end
    sockets.remove(socket)
    sockets.tell(socket.owner, sockets.ERROR, socket.id, 0, system_words(failure))
end

---@param socket anyorder.skynet.Socket
local function send_unsent(socket)
    if socket.peer and socket.unsent ~= "" then
        socket.peer.unread, socket.unsent = socket.peer.unread .. socket.unsent, ""
        sockets.serve(socket.peer)
    end
    while socket.unsent ~= "" do
        local size, failure = private.socket_send(socket.number, socket.unsent)
        if failure == "timeout" then return end
        socket.unsent = size and socket.unsent:sub(size + 1) or ""
        if failure and not socket.has_told_close and not socket.has_failed then
            socket.has_failed = true
            sockets.tell(socket.owner, sockets.ERROR, socket.id, 0, system_words(failure))
        end
    end
    if socket.is_closing and by_id[socket.id] then sockets.remove(socket) end
end

---@param socket anyorder.skynet.Socket
function sockets.tell_close(socket)
    if not socket.has_told_close then sockets.tell(socket.owner, sockets.CLOSE, socket.id, 0, "") end
    socket.has_told_close, socket.is_reading = true, false
end

---@type table<string, fun(socket: anyorder.skynet.Socket): boolean?> each says whether there may be more
local readers = {input = function() end}

function readers.listener(socket)
    local inner = table.remove(socket.backlog, 1)
    if inner then
        sockets.tell(socket.owner, sockets.ACCEPT, socket.id, inner.id, "127.0.0.1:" .. FIRST_FREE_PORT + inner.id)
        return true
    end
    local number = socket.number and private.socket_accept(socket.number)
    if not number then return false end
    local accepted = sockets.add(socket.owner, "tcp")
    accepted.number, accepted.host, accepted.port = number, private.socket_address(number, true)
    private.socket_set_option(number, "keepalive", true)
    local peer = accepted.host and ("%s:%d"):format(accepted.host, accepted.port) or ""
    sockets.tell(socket.owner, sockets.ACCEPT, socket.id, accepted.id, peer)
    return true
end

function readers.tcp(socket)
    local bytes, failure, was_reset
    if not socket.peer then
        bytes, failure, was_reset = private.socket_receive(socket.number)
    elseif socket.unread ~= "" then
        bytes, socket.unread = socket.unread, ""
    elseif by_id[socket.peer.id] then
        failure = "timeout"
    end
    if bytes then
        sockets.tell(socket.owner, sockets.DATA, socket.id, #bytes, bytes)
    elseif was_reset then
        sockets.tell(socket.owner, sockets.ERROR, socket.id, 0, "Connection reset by peer")
    elseif failure ~= "timeout" then
        sockets.tell_close(socket)
    end
    return bytes ~= nil or was_reset
end

function readers.udp(socket)
    local bytes, host, port = private.socket_receive(socket.number)
    if bytes then sockets.tell(socket.owner, sockets.UDP, socket.id, #bytes, bytes, host .. ":" .. port) end
    return bytes ~= nil
end

---@param socket anyorder.skynet.Socket
function sockets.serve(socket)
    if socket.is_connecting then go_on_connecting(socket) end
    if by_id[socket.id] and not socket.is_connecting then send_unsent(socket) end
    repeat until not (by_id[socket.id] and socket.is_reading and readers[socket.kind](socket))
end

---@param socket anyorder.skynet.Socket
---@param host string
---@param port integer
function sockets.connect(socket, host, port)
    local is_inside = host == "localhost" or host == "0.0.0.0" or host:find("^127%.") or host == ao.self()
    for _, listener in ipairs(is_inside and all or {}) do
        if listener.kind == "listener" and listener.port == port then
            socket.peer, socket.is_reading, socket.was_started = sockets.add(listener.owner, "tcp"), true, true
            socket.peer.peer = socket
            table.insert(listener.backlog, socket.peer)
            sockets.tell(socket.owner, sockets.OPEN, socket.id, 0, "127.0.0.1")
            return sockets.serve(listener)
        end
    end
    socket.number, socket.host, socket.port, socket.is_connecting = private.socket_open(false), host, port, true
    private.socket_set_option(socket.number, "keepalive", true)
end

local function serve_all()
    for _, socket in ipairs(table.move(all, 1, #all, 1, {})) do
        if socket.number then sockets.serve(socket) end
    end
end
private.use_sockets(serve_all)

-- Sockets that were made before the run now get their ports.
function sockets.enter_run()
    for _, socket in ipairs(all) do
        if socket.kind == "listener" then sockets.bind(socket) end
    end
end

return sockets
