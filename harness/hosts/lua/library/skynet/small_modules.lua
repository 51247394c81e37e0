-- The modules of skynet's that need only a few lines here. Code takes no time and memory has no size.
local private = require "anyorder.private"

local function nothing() end
local function zero() return 0 end
local function empty() return {} end

---@param message string|userdata
---@param size integer?
---@return string, integer
local function as_message(message, size)
    local bytes = private.message_text(message, size)
    return bytes, #bytes
end

---@type {message: string}[]
local published = {}
---@type table<userdata, {message: string}>
local by_pointer = {}

local writer = {__call = function(self, ...) self.latest = {message = as_message(...)} end}

local reader = {__call = function(self, unpack, extra)
    local latest = self.writer.latest
    if latest == self.seen then return false end
    self.seen = latest
    return true, unpack(latest.message, #latest.message, extra)
end}

local stm = {}

function stm.new(...)
    return setmetatable({latest = {message = as_message(...)}}, writer)
end

function stm.copy(original)
    published[#published + 1] = original
    by_pointer[private.pointer(#published)] = original
    return private.pointer(#published)
end

function stm.newcopy(pointer)
    return setmetatable({writer = by_pointer[pointer]}, reader)
end

local modules = {
    ["skynet.codecache"] = {clear = nothing, mode = nothing},
    ["skynet.profile"] = {start = nothing, stop = zero, resume = coroutine.resume, wrap = coroutine.wrap},
    ["skynet.memory"] = {total = zero, block = zero, current = zero, dump = nothing, dumpinfo = nothing, info = empty,
                         jestat = empty},
    ["skynet.stm"] = stm,
    ["skynet.multicast.core"] = {
        pack = as_message, packremote = as_message, remote = as_message, bind = nothing, close = nothing,
        unpack = function(message) return message, message, #message end,
        nextid = function(id) return id + 256 end,
    },
}

---@param name string
---@return table
return function(_, name)
    return modules[name]
end
