-- TCP and UDP on the node's machine, with LuaSocket's interface. A call that would block waits as ao.wait does.
local ao = require "anyorder"
local private = require "anyorder.private"

---@class anyorder.socket.Socket
---@field number integer? nil once it is closed
---@field timeout_us integer?
---@field unread string what has been received and not yet asked for

---@class anyorder.socket.Tcp: anyorder.socket.Socket
local Tcp = {}
---@class anyorder.socket.Udp: anyorder.socket.Socket
local Udp = {}
local socket = {dns = {}}

---@alias anyorder.socket.Waiter {reads: anyorder.socket.Socket[], writes: anyorder.socket.Socket[]}
---@type anyorder.socket.Waiter[]
local waiters = {}
local none = {}

---@param self anyorder.socket.Socket
---@param writes boolean
---@return boolean
local function is_ready(self, writes)
    return not self.number or private.socket_is_ready(self.number, writes)
end

---@param waiter anyorder.socket.Waiter
---@return boolean
local function is_over(waiter)
    for _, each in ipairs(waiter.reads) do
        if is_ready(each, false) then return true end
    end
    for _, each in ipairs(waiter.writes) do
        if is_ready(each, true) then return true end
    end
    return false
end

-- A waiter that goes on changes the list.
local function wake_waiters()
    local at = 1
    while waiters[at] do
        if is_over(waiters[at]) then
            ao.wake(table.remove(waiters, at), true)
            at = 1
        else
            at = at + 1
        end
    end
end
private.use_sockets(wake_waiters)

---@param timeout_us integer?
---@return integer?
local function deadline_in(timeout_us)
    return timeout_us and ao.monotonic_clock() + timeout_us
end

---@param waiter anyorder.socket.Waiter
---@param deadline_us integer?
---@return boolean is_ready
local function wait(waiter, deadline_us)
    local left_us = deadline_us and deadline_us - ao.monotonic_clock()
    if left_us and left_us <= 0 then return false end
    waiters[#waiters + 1] = waiter
    if ao.wait(waiter, left_us) then return true end
    for at, each in ipairs(waiters) do
        if each == waiter then table.remove(waiters, at) end
    end
    return false
end

---Repeats one of the machine's calls for as long as it would block.
---@param self anyorder.socket.Socket
---@param deadline_us integer?
---@param writes boolean
---@param call fun(number: integer, ...): any, any, any
---@return any result, any failure_or_second, any third
local function attempt(self, deadline_us, writes, call, ...)
    while self.number do
        local result, failure, third = call(self.number, ...)
        if result or failure ~= "timeout" then return result, failure, third end
        if not wait({reads = writes and none or {self}, writes = writes and {self} or none}, deadline_us) then
            return nil, "timeout"
        end
    end
    return nil, "closed"
end

---For the calls that give 1 if they succeed.
---@param self anyorder.socket.Socket
---@param call fun(number: integer, ...): any, any
---@return integer? one, string? failure
local function succeed(self, call, ...)
    local result, failure = attempt(self, deadline_in(self.timeout_us), true, call, ...)
    if result then return 1 end
    return nil, failure
end

---@param seconds number?
---@return integer?
local function timeout_of(seconds)
    if seconds ~= nil and not tonumber(seconds) then ao.mistake("a socket's timeout is a number of seconds, or nil") end
    return seconds and tonumber(seconds) >= 0 and math.ceil(math.min(tonumber(seconds), 1e9) * 1e6) or nil
end

---@param data any
---@return string
local function bytes_of(data)
    if type(data) ~= "string" and type(data) ~= "number" then
        ao.mistake("a socket sends a string, not a %s", type(data))
    end
    return tostring(data)
end

for _, class in ipairs {Tcp, Udp} do
    class.__index = class

    ---@param seconds number? nil waits for ever. It bounds each call as a whole.
    function class:settimeout(seconds)
        self.timeout_us = timeout_of(seconds)
        return 1
    end

    ---@param name string
    ---@param value any
    function class:setoption(name, value)
        if name == "linger" then value = value.on and value.timeout == 0 end
        return succeed(self, private.socket_set_option, name, value)
    end

    function class:getsockname()
        return attempt(self, nil, false, private.socket_address, false)
    end

    function class:getpeername()
        return attempt(self, nil, false, private.socket_address, true)
    end

    function class:close()
        if not self.number then return 1 end
        private.socket_close(self.number)
        self.number, self.unread = nil, ""
        if waiters[1] then wake_waiters() end
        return 1
    end
end

---@param host string
---@param port integer
function Tcp:connect(host, port)
    return succeed(self, private.socket_connect, host, port)
end

---@param host string
---@param port integer
function Tcp:bind(host, port)
    return succeed(self, private.socket_bind, host, port)
end

function Tcp:listen()
    return succeed(self, private.socket_listen)
end

---@return anyorder.socket.Tcp? connection, string? failure
function Tcp:accept()
    local number, failure = attempt(self, deadline_in(self.timeout_us), false, private.socket_accept)
    return number and setmetatable({number = number, unread = ""}, Tcp), failure
end

---@param side "send"|"receive"|"both"|nil
function Tcp:shutdown(side)
    return succeed(self, private.socket_shut_down, side)
end

---@param data string
---@param first integer?
---@param last integer?
---@return integer? last_sent, string? failure, integer? last_sent_before_it
function Tcp:send(data, first, last)
    data = bytes_of(data)
    local rest, deadline_us = data:sub(first or 1, last or -1), deadline_in(self.timeout_us)
    local done = #data - #data:sub(first or 1)
    repeat
        local size, failure = attempt(self, deadline_us, true, private.socket_send, rest)
        if not size then return nil, failure, done end
        done, rest = done + size, rest:sub(size + 1)
    until rest == ""
    return done, nil, nil
end

---@param pattern "*l"|"*a"|integer|nil a line without its end, all until the close, or that many bytes
---@param prefix string? comes before what is received, and counts towards the bytes
---@return string? data, string? failure, string? what_came_before_it
function Tcp:receive(pattern, prefix)
    prefix, pattern = prefix or "", pattern or "*l"
    local kind = pattern == "*l" and "l" or tostring(pattern):match("^%*?([la])")
    local count = not kind and tonumber(pattern)
    if not count and not kind then
        ao.mistake('a socket receives "*l", "*a" or a number of bytes, not "%s"', pattern)
    end
    count = count and math.max(count - #prefix, 0)
    local deadline_us, last, failure = deadline_in(self.timeout_us), nil, nil
    while not failure do
        last = kind == "l" and self.unread:find("\n", 1, true) or count and #self.unread >= count and count
        if last then break end
        local more
        more, failure = attempt(self, deadline_us, false, private.socket_receive)
        self.unread = self.unread .. (more or "")
    end
    local taken = self.unread:sub(1, last or -1)
    self.unread = self.unread:sub(#taken + 1)
    if kind == "l" then taken = taken:match("^([^\r]*)\n$") or taken:gsub("[\r\n]", "") end
    if last or (kind == "a" and failure == "closed" and taken ~= "") then return prefix .. taken, nil, nil end
    return nil, failure, prefix .. taken
end

Udp.setsockname, Udp.setpeername = Tcp.bind, Tcp.connect

---@param data string
---@param host string?
---@param port integer?
function Udp:sendto(data, host, port)
    local deadline_us = deadline_in(self.timeout_us)
    local size, failure = attempt(self, deadline_us, true, private.socket_send, bytes_of(data), host, port)
    if size then return size end
    return nil, failure
end
Udp.send = Udp.sendto

---@param size integer? the rest of a longer datagram is lost
---@return string? data, string host_or_failure, integer? port
function Udp:receivefrom(size)
    local data, host, port = attempt(self, deadline_in(self.timeout_us), false, private.socket_receive)
    return data and data:sub(1, size or -1), host, port
end

---@param size integer?
---@return string? data, string? failure
function Udp:receive(size)
    local data, failure = self:receivefrom(size)
    if data then return data end
    return nil, failure
end

---@return anyorder.socket.Tcp
function socket.tcp()
    return setmetatable({number = private.socket_open(false), unread = ""}, Tcp)
end

---@return anyorder.socket.Udp
function socket.udp()
    return setmetatable({number = private.socket_open(true), unread = ""}, Udp)
end

---@param host string a node's name, or an address
---@param port integer
---@return anyorder.socket.Tcp? connection, string? failure
function socket.connect(host, port)
    local made = socket.tcp()
    local _, failure = made:connect(host, port)
    if not failure then return made end
    made:close()
    return nil, failure
end

---@param host string "*" for all of the machine's addresses
---@param port integer
---@return anyorder.socket.Tcp? listener, string? failure
function socket.bind(host, port)
    local made = socket.tcp()
    made:setoption("reuseaddr", true)
    local _, failure = made:bind(host, port)
    if not failure then _, failure = made:listen() end
    if not failure then return made end
    made:close()
    return nil, failure
end

---@param sockets anyorder.socket.Socket[]?
---@param writes boolean
---@return table ready a list, which also has each of its members as a key
---@return anyorder.socket.Socket[] open
local function ready_among(sockets, writes)
    local ready, open = {}, {}
    for _, each in ipairs(sockets or none) do
        open[#open + 1] = each.number and each
        if each.number and (not writes and each.unread ~= "" or is_ready(each, writes)) then
            ready[#ready + 1], ready[each] = each, #ready + 1
        end
    end
    return ready, open
end

---@param reads anyorder.socket.Socket[]?
---@param writes anyorder.socket.Socket[]?
---@param seconds number?
---@return table readable, table writable, string? failure
function socket.select(reads, writes, seconds)
    local deadline_us = deadline_in(timeout_of(seconds))
    while true do
        local readable, open_reads = ready_among(reads, false)
        local writable, open_writes = ready_among(writes, true)
        if readable[1] or writable[1] then return readable, writable end
        if not wait({reads = open_reads, writes = open_writes}, deadline_us) then
            return readable, writable, "timeout"
        end
    end
end

---@param seconds number
function socket.sleep(seconds)
    ao.wait(nil, timeout_of(seconds) or 0)
end

---@return number seconds on the node's wall clock
function socket.gettime()
    return ao.wall_clock() / 1e6
end

socket.dns.gethostname = ao.self

---@param name string
---@return string? address, string? failure
function socket.dns.toip(name)
    local address, failure = private.look_up(name)
    return address, not address and failure or nil
end

return socket
