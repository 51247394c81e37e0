-- The module "skynet.cluster.core". Its packets are read only by other simulated processes, so their form is its own.
local ao = require "anyorder"
local private = require "anyorder.private"

local PART_SIZE = 32768
local MORE, PUSH, TRACE, FAILED = 1, 2, 4, 8
local PACKET = ">BI4s1"

local cluster = {}

---@param flags integer
---@param session integer
---@param target string
---@param bytes string
---@return string[]
local function packets_of(flags, session, target, bytes)
    local packets = {}
    for at = 1, math.max(#bytes, 1), PART_SIZE do
        local head = PACKET:pack(flags | (at + PART_SIZE <= #bytes and MORE or 0), session, target)
        packets[#packets + 1] = string.pack(">s2", head .. bytes:sub(at, at + PART_SIZE - 1))
    end
    return packets
end

---@return string first, integer next_session, string[]? rest
local function pack_request(flags, target, session, message, size)
    if not math.type(target) and (type(target) ~= "string" or #target < 1 or #target > 255) then
        error("name is invalid or too long", 3)
    end
    local packets = packets_of(flags, session, tostring(target), private.message_text(message, size))
    return table.remove(packets, 1), session + 1, packets[1] and packets
end

function cluster.packrequest(...)
    return pack_request(0, ...)
end

function cluster.packpush(...)
    return pack_request(PUSH, ...)
end

function cluster.packtrace(tag)
    return packets_of(TRACE, 0, "", tag)[1]
end

function cluster.unpackrequest(packet)
    local flags, session, target, at = PACKET:unpack(packet)
    local bytes = packet:sub(at)
    if flags & TRACE ~= 0 then return bytes end
    return math.tointeger(tonumber(target)) or target, session, bytes, #bytes, flags & MORE ~= 0, flags & PUSH ~= 0
end

function cluster.packresponse(session, went_well, message, size)
    local bytes = private.message_text(message, size) or ""
    local packets = packets_of(went_well and 0 or FAILED, session, "", went_well and bytes or bytes:sub(1, PART_SIZE))
    return packets[2] and packets or packets[1]
end

function cluster.unpackresponse(packet)
    local flags, session, _, at = PACKET:unpack(packet)
    return session, flags & FAILED == 0, packet:sub(at), flags & MORE ~= 0
end

function cluster.append(parts, bytes)
    parts[#parts + 1] = bytes
end

function cluster.concat(parts)
    local whole = table.concat(parts)
    return whole, #whole
end

function cluster.isname(target)
    return type(target) == "string" and target:sub(1, 1) == "@"
end

cluster.nodename = ao.self

return function() return cluster end
