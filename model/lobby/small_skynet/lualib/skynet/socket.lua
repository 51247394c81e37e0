-- Listening, and reading by the line.
local skynet = require "skynet"
local driver = require "skynet.socketdriver"

local SOCKET, DATA, OPEN, ACCEPT = 6, 1, 2, 4

---@type table<integer, {buffer: table, accept: function?, reader: thread?, has_ended: boolean?}>
local sockets = {}
local socket = {write = driver.send, close = driver.close}

skynet.handle(SOCKET, function(_, _, message, size)
    local kind, id, number, data = driver.unpack(message, size)
    local own = sockets[id]
    if not own or kind == OPEN then return end
    if kind == ACCEPT then return own.accept(number, data) end
    if kind == DATA then driver.push(own.buffer, {}, data, number) else own.has_ended = true end
    if own.reader then skynet.wakeup(own.reader) end
    own.reader = nil
end)

socket.listen = driver.listen

---@param id integer
---@param accept fun(id: integer, address: string)?
function socket.start(id, accept)
    sockets[id] = {buffer = driver.buffer(), accept = accept}
    driver.start(id)
end

---@param id integer
---@return string? line
function socket.readline(id)
    local own = sockets[id]
    while true do
        local line = driver.readline(own.buffer, {}, "\n")
        if line or own.has_ended then return line end
        own.reader = coroutine.running()
        skynet.wait()
    end
end

return socket
