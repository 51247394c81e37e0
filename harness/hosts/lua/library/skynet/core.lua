-- The module "skynet.core", as one service sees it.
local ao = require "anyorder"
local private = require "anyorder.private"
local services = require "anyorder.skynet.services"
local timers = require "anyorder.skynet.timers"

local INIT_FAILED, HARBOR_SHIFT = "init service failed: ", 24

---@type table<string, fun(service: anyorder.skynet.Service, parameter: any): any>
local commands = {}

---@param address integer?
---@return string?
local function written(address)
    return address and (":%08x"):format(address)
end

function commands.TIMEOUT(service, ticks)
    local whole = math.tointeger(tonumber(ticks))
    if not whole then error("bad argument #2 to 'intcommand' (number has no integer representation)", 3) end
    return timers.set(service, whole)
end

function commands.REG(service, name)
    if not name or name == "" then return written(service.address) end
    return name:find("^%.") and services.give_name(name, service.address) and name:sub(2) or nil
end

function commands.QUERY(_, name)
    return name:find("^%.") and written(services.address_of(name))
end

function commands.NAME(_, parameter)
    local name, address = parameter:match("^(%.%S*)%s+(:%x+)")
    return name and services.give_name(name, services.address_of(address)) and name:sub(2) or nil
end

function commands.EXIT(service)
    services.log(service, "KILL self")
    services.finish(service, service)
end

function commands.KILL(service, name)
    local address = services.address_of(name)
    if address then services.log(service, ("KILL :%x"):format(address)) end
    if services.at(address) then services.finish(services.at(address), service) end
end

function commands.LAUNCH(service, line)
    return written(require "anyorder.skynet.launch".launch(service, line))
end

function commands.GETENV(_, key)
    return services.environment[key]
end

function commands.SETENV(_, parameter)
    local key, value = parameter:match("^([^ ]*) (.*)$")
    if key then services.environment[key] = value end
end

function commands.STARTTIME()
    return timers.start_seconds
end

function commands.ABORT()
    ao.stop_node()
end

function commands.MONITOR(_, name)
    if not name or name == "" then return written(services.exit_monitor) end
    services.exit_monitor = services.address_of(name)
end

-- Code takes no time, and a mailbox is emptied as soon as it is filled.
function commands.STAT(service, what)
    return what == "message" and service.messages or (what == "cpu" or what == "time") and 0.0 or 0
end

---@param service anyorder.skynet.Service
---@param source integer
---@param target integer|string
---@param kind integer
---@param session integer?
---@param message string|userdata
---@param size integer?
---@return integer? session
local function send(service, source, target, kind, session, message, size)
    if target == 0 then error("Invalid service address 0", 3) end
    local address = math.tointeger(tonumber(target))
    if not address and type(target) ~= "string" then
        error(("dest address type (%s) must be a string or number."):format(type(target)), 3)
    elseif type(message) ~= "string" then
        if type(message) ~= "userdata" then error("invalid param " .. type(message), 3) end
        message = private.message_text(message, size)
    end
    session = session or services.new_session(service)
    if not address and not target:find("^[.:]") then
        services.send_by_name(service, target, source, kind, session, message)
        return session
    end
    address = address or services.address_of(target)
    if address and address >> HARBOR_SHIFT ~= services.harbor and address >> HARBOR_SHIFT ~= 0 then
        ao.mistake("%s sends to another harbor, which is not simulated; skynet.cluster is", service.name)
    end
    services.post(service, services.at(address), source, kind, session, message)
    return services.at(address) and session
end

local function nothing() end

---@param service anyorder.skynet.Service
---@return table
return function(service)
    local core = {pack = private.pack, unpack = private.unpack, tostring = private.message_text, trash = nothing,
                  now = timers.now}

    function core.command(name, parameter)
        local result = commands[name] and commands[name](service, parameter)
        if result then return tostring(result) end
    end

    function core.intcommand(name, parameter)
        return commands[name] and commands[name](service, parameter)
    end

    function core.addresscommand(name, parameter)
        if name == "REG" and not parameter then return service.address end
        local result = core.command(name, parameter)
        if result and result:find("^:") then return services.address_of(result) end
    end

    function core.send(...)
        return (send(service, service.address, ...))
    end

    function core.redirect(target, source, ...)
        return (send(service, source ~= 0 and source or service.address, target, ...))
    end

    function core.genid()
        return services.new_session(service)
    end

    function core.packstring(...)
        return (private.pack(...))
    end

    function core.callback(callback)
        service.callback = callback
    end

    function core.harbor(address)
        local harbor = address >> HARBOR_SHIFT
        return harbor, harbor ~= services.harbor and harbor ~= 0
    end

    function core.hpc()
        return timers.since_start_us() * 1000
    end

    -- skynet catches an error in a service's start function, and only logs it.
    function core.error(...)
        local parts = table.pack(...)
        for at = 1, math.max(parts.n, 1) do parts[at] = tostring(parts[at]) end
        local text = table.concat(parts, " ")
        if text:sub(1, #INIT_FAILED) == INIT_FAILED and not services.is_tolerated(text) then
            service.failure = text:sub(#INIT_FAILED + 1)
        end
        services.log(service, text)
    end

    function core.trace(tag, text)
        services.log(service, ("<TRACE %s> %d %s"):format(tag, core.hpc(), text))
    end

    return core
end
