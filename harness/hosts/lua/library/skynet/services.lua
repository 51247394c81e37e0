-- A process's services: their addresses, names, messages and ends.
local ao = require "anyorder"
local private = require "anyorder.private"
local mail = require "anyorder.skynet.mail"

---@class anyorder.skynet.Service: anyorder.skynet.Sender
---@field address integer
---@field session integer
---@field messages integer
---@field globals table?
---@field load fun(service: anyorder.skynet.Service)? what it still has to do before its first message
---@field callback fun(type: integer, message: any, size: integer, session: integer, source: integer)?
---@field has_ended boolean?
---@field is_skynets boolean? then an error only fails the call, as when a cluster's peer is down
---@field failure string? of its start function
---@field strings table its own `string`

local services = {TEXT = 0, RESPONSE = 1, CLIENT = 3, SOCKET = 6, ERROR = 7, LUA = 10}
local type_names = {[0] = "text", "reply", "multicast", "client", "system", "harbor", "socket", "error", "queue",
                    "debug", "lua", "snax", "trace"}
local HARBOR_SHIFT, LONGEST_VERB = 24, 40
local root_globals, string_metatable = _G, getmetatable("")

---@type table<integer, anyorder.skynet.Service>, table<string, integer>, table<string, integer>
local by_address, addresses, name_counts
---@type string[] what was logged before the run began
local early_lines
local last_address
---@type anyorder.skynet.Service?
local running

---@param settings anyorder.skynet.Config
---@param environment table<string, string>
function services.reset(settings, environment)
    by_address, addresses, name_counts, early_lines = {}, {}, {}, {}
    services.settings, services.environment = settings, environment
    services.harbor = math.tointeger(tonumber(environment.harbor)) or 0
    services.exit_monitor, services.send_by_name, services.on_end = nil, nil, nil
    last_address, running = services.harbor << HARBOR_SHIFT, nil
end

---@param text string
function services.print(text)
    if mail.is_in_run() and not private.is_tracing() then return end
    for line in (text:gsub("\t", " ") .. "\n"):gmatch("(.-)\n") do
        if mail.is_in_run() then ao.log("%s", line) else early_lines[#early_lines + 1] = line end
    end
end

function services.enter_run()
    for _, line in ipairs(private.is_tracing() and early_lines or {}) do ao.log("%s", line) end
end

---@param address integer?
---@return anyorder.skynet.Service?
function services.at(address)
    return by_address[address]
end

---@param name string as in ".launcher" or ":0000000a"
---@return integer?
function services.address_of(name)
    return name:byte() == 58 and tonumber(name:sub(2), 16) or addresses[name]
end

---@param name string
---@param address integer
---@return boolean was_free
function services.give_name(name, address)
    if addresses[name] then return false end
    addresses[name] = address
    return true
end

---The second of a name is NAME2.
---@param name string
---@return anyorder.skynet.Service
function services.add(name)
    name = name:gsub("[^%w_/]", "_"):sub(-LONGEST_VERB)
    name_counts[name], last_address = (name_counts[name] or 0) + 1, last_address + 1
    local numbered = name_counts[name] > 1 and name .. name_counts[name] or name
    by_address[last_address] = mail.add_sender {name = numbered, address = last_address, session = 0, messages = 0}
    return by_address[last_address]
end

---@param service anyorder.skynet.Service
---@return integer
function services.new_session(service)
    service.session = service.session + 1
    return service.session
end

---@param service anyorder.skynet.Service?
local function enter(service)
    local globals = service and service.globals or root_globals
    running = service
    private.set_globals(globals)
    string_metatable.__index = service and service.strings or string
end

---@param text string
---@return boolean
function services.is_tolerated(text)
    for _, pattern in ipairs(services.settings.tolerate or {}) do
        if text:find(pattern) then return true end
    end
    return false
end

---Runs a service's code. An error in that is a finding, unless the model tolerates it.
---@param service anyorder.skynet.Service
---@param work function
---@return boolean went_well
function services.run(service, work, ...)
    local outer = running
    enter(service)
    local went_well, failure = pcall(work, ...)
    if went_well and service.has_ended then private.finalize_all() end
    enter(outer)
    if service.failure then went_well, failure, service.failure = false, service.failure, nil end
    if went_well then return true end
    if not (service.is_skynets and service.messages > 1) and not services.is_tolerated(tostring(failure)) then
        local missing = tostring(failure):match("[^%s]*: module '[^']*' not found:.*")
        if missing then
            ao.mistake("%s\nIf it is in C, build it, or list it in the model's c_modules if the system has it",
                       (missing:gsub("\nstack traceback:.*", "")))
        end
        -- skynet has put tracebacks after it, and the finding has its own.
        error(type(failure) == "string" and failure:gsub("\nstack traceback:.*", "") or failure, 0)
    end
    services.log(service, tostring(failure))
    return false
end

---@param value any
---@param depth integer
---@return string
local function show(value, depth)
    if type(value) == "string" then return "'" .. value:sub(1, 60):gsub("[^ -~]", ".") .. "'" end
    if type(value) ~= "table" then return type(value) == "userdata" and "pointer" or tostring(value) end
    local parts = {}
    for key, each in pairs(depth < 2 and value or {}) do
        parts[#parts + 1] = (key == #parts + 1 and "" or tostring(key) .. " = ") .. show(each, depth + 1)
    end
    return ("{%s}"):format(depth < 2 and table.concat(parts, ", ") or "...")
end

---@param letter table
---@return string?
local function describe(letter)
    if letter.type == services.SOCKET then return show(letter.message[4], 0) end
    if letter.type ~= services.LUA and letter.type ~= services.RESPONSE or letter.message == "" then return nil end
    local values = table.pack(pcall(private.unpack, letter.message))
    for at = 2, values.n do values[at] = show(values[at], 0) end
    return values[1] and table.concat(values, ", ", 2, math.min(values.n, 20)) or nil
end

local post

---@param letter table
---@param sender anyorder.skynet.Sender
local function deliver(letter, sender)
    local service, kind, message = letter.to, letter.type, letter.message
    if service.load and not service.has_ended then service:load() end
    if not kind then return end
    if service.has_ended then
        if letter.session ~= 0 and kind ~= services.RESPONSE and kind ~= services.ERROR then
            post(service, by_address[letter.source], service.address, services.ERROR, letter.session, "")
        end
        return
    end
    if kind == services.LUA and services.settings.on_message then
        services.settings.on_message(sender.name, service.name, private.unpack(message))
    end
    service.messages = service.messages + 1
    if not service.callback then return end
    local size = type(message) == "string" and #message or 0
    services.run(service, service.callback, kind, message, size, letter.session, letter.source)
end

---@param letter table
---@param sender anyorder.skynet.Sender
local function deliver_on_main(letter, sender)
    if mail.is_in_run() then private.call_on_main(deliver, letter, sender) else deliver(letter, sender) end
end

---A request is called by its first value, if that is a word.
---@param kind integer
---@param message any
---@return string
local function verb_of(kind, message)
    if kind == services.LUA and message:byte() == 115 and #message > 5 then
        local size = string.unpack("<I4", message, 2)
        local word = size <= LONGEST_VERB and message:sub(6, 5 + size):match("^[%a_][%a_.]*%d?%d?$")
        if word then return word end
    end
    return type_names[kind] or tostring(kind)
end

---@param sender anyorder.skynet.Sender
---@param to anyorder.skynet.Service?
---@param source integer
---@param kind integer? nil only starts the service
---@param session integer
---@param message any
---@param verb string?
function post(sender, to, source, kind, session, message, verb)
    if not to then return end
    mail.post(sender, {
        label = sender.name .. ">" .. to.name .. "." .. (verb or verb_of(kind, message)), act = deliver_on_main,
        to = to, type = kind, session = session, source = source, message = message, describe = describe,
    })
end
services.post = post

---@param service anyorder.skynet.Service
---@param text string
function services.log(service, text)
    local logger = by_address[addresses[".logger"]]
    if logger and logger.globals then return post(service, logger, service.address, services.TEXT, 0, text) end
    services.print(("[:%08x] %s"):format(service.address, text))
end

---What it has sent still arrives.
---@param ended anyorder.skynet.Service
---@param killer anyorder.skynet.Service
function services.finish(ended, killer)
    post(killer, by_address[services.exit_monitor], ended.address, services.CLIENT, 0, "")
    ended.has_ended, by_address[ended.address] = true, nil
    for name, address in pairs(addresses) do
        if address == ended.address then addresses[name] = nil end
    end
    if ended ~= running and ended.globals then services.run(ended, function() end) end
    services.on_end(ended)
end

return services
