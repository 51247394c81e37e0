-- The module "skynet.netpack": packets that start with their size, in two bytes.
local private = require "anyorder.private"
local sockets = require "anyorder.skynet.sockets"

---@class anyorder.skynet.Packets
---@field partial table<integer, string> by socket
---@field whole {[1]: integer, [2]: string}[]

local netpack = {tostring = private.message_text}

function netpack.pack(data, size)
    local bytes = private.message_text(data, size)
    if #bytes > 0xffff then error(("Invalid size (too long) of data : %d"):format(#bytes), 2) end
    return string.pack(">s2", bytes), #bytes + 2
end

---@param queue anyorder.skynet.Packets?
function netpack.pop(queue)
    local first = queue and table.remove(queue.whole, 1)
    if first then return first[1], first[2], #first[2] end
end

---@param queue anyorder.skynet.Packets?
function netpack.clear(queue)
    if queue then queue.partial, queue.whole = {}, {} end
end

---@param queue anyorder.skynet.Packets
---@param id integer
---@param more string
local function take_data(queue, id, more)
    local bytes, at, before = (queue.partial[id] or "") .. more, 1, #queue.whole
    while at < #bytes and at + 1 + string.unpack(">I2", bytes, at) <= #bytes do
        local packet
        packet, at = string.unpack(">s2", bytes, at)
        queue.whole[#queue.whole + 1] = {id, packet}
    end
    queue.partial[id] = at <= #bytes and bytes:sub(at) or nil
    if #queue.whole == before then return queue end
    if #queue.whole > before + 1 or queue.partial[id] then return queue, "more" end
    local packet = table.remove(queue.whole)[2]
    return queue, "data", id, packet, #packet
end

---@param queue anyorder.skynet.Packets?
---@param event table
function netpack.filter(queue, event)
    queue = queue or {partial = {}, whole = {}}
    local kind, id, number, text = table.unpack(event)
    if kind == sockets.DATA then return take_data(queue, id, text) end
    if kind == sockets.OPEN then return queue, "init", id, text, number end
    if kind == sockets.ACCEPT then return queue, "open", number, text end
    queue.partial[id] = nil
    if kind == sockets.CLOSE then return queue, "close", id end
    return queue, "error", id, text
end

return function() return netpack end
