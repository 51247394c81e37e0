-- skynet's services in C: snlua, which runs one in Lua, the logger, and the harbor, which knows the global names.
local ao = require "anyorder"
local globals = require "anyorder.skynet.globals"
local services = require "anyorder.skynet.services"

local HARBOR_MESSAGE = 5
local RUN_OTHERS_CODE = {["snaxd.lua"] = true, ["service_cell.lua"] = true, ["bootstrap.lua"] = true}

local launch = {}

---Gives a service its globals, as snlua does before it runs the loader.
---@param service anyorder.skynet.Service
function launch.prepare(service)
    local environment = services.environment
    globals.give(service)
    local own = service.globals
    own.LUA_PATH, own.LUA_CPATH = environment.lua_path, environment.lua_cpath
    own.LUA_SERVICE, own.LUA_PRELOAD = environment.luaservice, environment.preload
end

---The first file that the loader loads is the service's. It is run once the loader has set the paths.
---@param service anyorder.skynet.Service
local function watch_for_main_file(service)
    local own = service.globals
    function own.loadfile(path, ...)
        local main, message = globals.loadfile(path, ...)
        if not main then return nil, message end
        own.loadfile = globals.loadfile
        service.is_skynets = globals.is_skynets(path) and not RUN_OTHERS_CODE[path:match("[^/]*$")]
        return function(...)
            if services.settings.on_load then services.settings.on_load(service.name, own) end
            return main(...)
        end
    end
end

---@param service anyorder.skynet.Service
---@param arguments string
local function run_loader(service, arguments)
    local loader = globals.loadfile(services.environment.lualoader)
    if not loader then
        ao.mistake("there is no %s, the config file's `lualoader`; its paths start from the setting `folder`",
                   globals.real_path(services.environment.lualoader))
    end
    watch_for_main_file(service)
    loader(arguments)
end

---@type table<string, fun(service: anyorder.skynet.Service, arguments: string, launcher: anyorder.skynet.Service)>
local kinds = {}

function kinds.snlua(service, arguments, launcher)
    launch.prepare(service)
    function service.load()
        service.load = nil
        if services.run(service, run_loader, service, arguments) then return end
        local told = services.at(services.address_of(".launcher"))
        services.post(service, told, service.address, services.TEXT, 0, "ERROR")
        services.finish(service, service)
    end
    services.post(launcher, service, launcher.address, nil, 0, nil, "start")
end

function kinds.logger(service)
    function service.callback(kind, text, _, _, source)
        if kind == services.TEXT then services.print(("[:%08x] %s"):format(source, text)) end
    end
end

-- Mail for a name waits until the name is known.
function kinds.harbor(harbor, arguments)
    local slave = tonumber(arguments:match("%d+%s+(%d+)"))
    local addresses, waiting = {}, {}
    function harbor.callback(kind, message, _, session, source)
        if kind == HARBOR_MESSAGE and type(message) == "string" then
            local name = message:match("^N (.*)")
            if not name then ao.mistake("a second harbor is not simulated; skynet.cluster is") end
            addresses[name] = source
            for _, each in ipairs(waiting[name] or {}) do harbor.callback(table.unpack(each)) end
            waiting[name] = nil
        elseif addresses[message.name] then
            local target = services.at(addresses[message.name])
            services.post(harbor, target, source, message.kind, session, message.bytes)
            if not target then services.post(harbor, services.at(source), 0, services.ERROR, session, "") end
        else
            if not waiting[message.name] then
                services.post(harbor, services.at(slave), harbor.address, services.TEXT, 0, "Q " .. message.name)
            end
            waiting[message.name] = waiting[message.name] or {}
            table.insert(waiting[message.name], {kind, message, 0, session, source})
        end
    end
    function services.send_by_name(sender, name, source, kind, session, bytes)
        local message = {name = name, kind = kind, bytes = bytes}
        services.post(sender, harbor, source, HARBOR_MESSAGE, session, message, "forward")
    end
end

---@param launcher anyorder.skynet.Service?
---@param line string as in "snlua gate 8001"
---@param name string? by default that of its file
---@return integer address
function launch.launch(launcher, line, name)
    local kind, arguments = line:match("^%s*(%S*)%s?(.*)")
    if not kinds[kind] then
        ao.mistake('the service "%s" is in C, and only snlua, logger and harbor are simulated', kind)
    end
    local service = services.add(name or kind == "snlua" and arguments:match("%S+") or kind)
    kinds[kind](service, arguments, launcher or service)
    if not name then services.log(service, ("LAUNCH %s %s"):format(kind, arguments)) end
    return service.address
end

return launch
