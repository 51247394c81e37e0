-- The globals of one service. All services share a Lua state, but each has its own copy of the standard library.
local ao = require "anyorder"
local private = require "anyorder.private"
local files = require "anyorder.files"
local mail = require "anyorder.skynet.mail"
local services = require "anyorder.skynet.services"

local globals = {}

local LIBRARIES = {"coroutine", "debug", "io", "math", "os", "string", "table", "utf8"}
local BASICS = {
    "_VERSION", "assert", "error", "getmetatable", "ipairs", "next", "pairs", "pcall", "rawequal", "rawget", "rawlen",
    "rawset", "select", "setmetatable", "tonumber", "tostring", "type", "warn", "xpcall",
}
-- What takes the place of skynet's modules in C, or of its driver. Each gives a function that makes it for a service.
local MODULES = {
    ["skynet.core"] = "core", ["skynet.socketdriver"] = "socket_driver", ["skynet.netpack"] = "netpack",
    ["skynet.cluster.core"] = "cluster", ["skynet.db.mysql"] = "mysql", ["skynet.codecache"] = "small_modules",
    ["skynet.profile"] = "small_modules", ["skynet.memory"] = "small_modules", ["skynet.stm"] = "small_modules",
    ["skynet.multicast.core"] = "small_modules", ["skynet.sharedata.core"] = "shared_data",
    ["skynet.sharetable.core"] = "shared_data",
}

---The path from the model's folder.
---@param path string
---@return string
function globals.real_path(path)
    local folder = services.settings.folder
    path = path:gsub("^%./+", ""):gsub("^%./+", "")
    return (path:find("^/") or not folder) and path or folder .. "/" .. path
end

---Makes those of the folders on the way to a file that the project has.
---@param path string
local function make_folders(path)
    for last in path:gmatch("()/") do
        local folder = path:sub(1, last - 1)
        if private.real_kind(globals.real_path(folder)) == "folder" then private.make_folder(folder) end
    end
end

---The project's own files show through. One that the process writes is copied to its machine first.
---@param path string
---@param mode string?
---@return anyorder.File? file, string? message, integer? errno
local function open(path, mode)
    if type(path) ~= "string" then error("bad argument #1 to 'open' (string expected, got " .. type(path) .. ")", 2) end
    local only_reads = not mode or mode:find("^rb*$")
    local is_own = mail.is_in_run() and ao.machine_file(ao.self(), path:find("^/") and path or "/data/" .. path)
    local is_real = not is_own and not path:find("^/dev/") and not path:find("^/proc/")
        and private.real_kind(globals.real_path(path)) == "file"
    if is_real and only_reads then return files.make(nil, false, (ao.read_file(globals.real_path(path)))) end
    if not only_reads then make_folders(path) end
    local copy = is_real and not path:find("^/") and files.open(path, "w")
    if copy then copy:write((ao.read_file(globals.real_path(path)))):close() end
    return files.open(path, mode)
end

---@param prefix string
---@param path string
---@return boolean
local function is_under(prefix, path)
    return path:sub(1, #prefix) == prefix
end

---@param path string
---@return boolean
function globals.is_skynets(path)
    local root = globals.real_path(services.environment.lualoader):match("^(.-)lualib/[^/]*$")
    path = globals.real_path(path)
    return root ~= nil and (is_under(root .. "lualib/", path) or is_under(root .. "service/", path))
end

---@param path string
---@return function? chunk, string? message
function globals.loadfile(path, ...)
    local real_path = globals.real_path(path)
    local chunk, message = loadfile(real_path, ...)
    if not chunk then return nil, "cannot open " .. message end
    if globals.is_skynets(path) then private.mark_as_library(chunk) end
    return chunk
end

-- skynet.service sends a function's bytecode. Lua does not verify that, so it must have come from string.dump.
local dumped = {}
local load_any = private.unrefused("load")

-- skynet turns a coroutine's error into a text here, which need not say where that was raised.
local function traceback(...)
    local thread, text = ...
    if type(thread) == "thread" and type(text) == "string" and coroutine.status(thread) == "dead" then
        private.note_origin(thread, text)
    end
    return debug.traceback(...)
end

local replaced = {
    string = {dump = function(...)
        local bytecode = string.dump(...)
        dumped[bytecode] = true
        return bytecode
    end},
    debug = {upvalueid = private.unrefused("debug.upvalueid"), traceback = traceback},
    os = {getenv = function(name) return (services.settings.environment or {})[name] end,
          exit = function() ao.stop_node() end, rename = files.rename, remove = files.remove},
    io = {open = open, lines = function(...) return files.lines_with(open, ...) end, type = files.type,
          close = files.close},
}

---@param separator string
local function print_with(separator, ...)
    local parts = table.pack(...)
    for at = 1, parts.n do parts[at] = tostring(parts[at]) end
    services.print((table.concat(parts, separator):gsub("\n$", "")))
end

local output = {flush = function() end, setvbuf = function() end}
function output:write(...)
    print_with("", ...)
    return self
end
replaced.io.stdout, replaced.io.stderr = output, output
replaced.io.write = function(...) return output:write(...) end

local functions = {
    loadfile = globals.loadfile,
    dofile = function(path) return assert(globals.loadfile(path))() end,
    load = function(code, ...) return (dumped[code] and load_any or load)(code, ...) end,
    print = function(...) print_with(" ", ...) end,
    collectgarbage = function(option) return option == "count" and 0.0 or collectgarbage(option) end,
}

-- A list of keys and values for each table, since pairs() would sort the keys each time.
local entries = {}
for _, name in ipairs(BASICS) do functions[name] = _G[name] end
for _, name in ipairs {"_G", table.unpack(LIBRARIES)} do
    local list = {}
    for _, source in ipairs {name == "_G" and functions or _G[name], replaced[name]} do
        for key, value in pairs(source) do table.move({key, value}, 1, 2, #list + 1, list) end
    end
    entries[name] = list
end

---@param name string
---@return table
local function copy_of(name)
    local copy, list = {}, entries[name]
    for at = 1, #list, 2 do copy[list[at]] = list[at + 1] end
    return copy
end

---@param patterns string
---@return string
local function real_patterns(patterns)
    return (patterns:gsub("[^;]+", globals.real_path))
end

---@param name string
---@param patterns string
---@return string? path, string? message
local function search_path(name, patterns, ...)
    local found, message = package.searchpath(name, real_patterns(patterns), ...)
    if not found then return nil, message end
    local folder = services.settings.folder
    return folder and is_under(folder .. "/", found) and "./" .. found:sub(#folder + 2) or found
end

---@param service anyorder.skynet.Service
---@param own table its table `package`
---@return function[]
local function searchers_of(service, own)
    local function in_anyorder(name)
        if name:find("^anyorder") then return function() return require(name) end end
        return MODULES[name] and function() return require("anyorder.skynet." .. MODULES[name])(service, name) end
    end
    local function in_lua(name)
        local path, message = search_path(name, own.path)
        return path and globals.loadfile(path) or message, path
    end
    local function in_c(name)
        return private.search_c(name, real_patterns(own.cpath) .. ";" .. package.cpath)
    end
    return {function(name) return own.preload[name] or in_anyorder(name) end, in_lua, in_c}
end

---@param own table a service's table `package`
---@param name string
---@return any
local function require_in(own, name)
    if own.loaded[name] then return own.loaded[name] end
    local tried = {}
    for _, searcher in ipairs(own.searchers) do
        local loader, found = searcher(name)
        if type(loader) == "function" then
            local module = loader(name, found)
            if module ~= nil or own.loaded[name] == nil then own.loaded[name] = module == nil or module end
            return own.loaded[name], found
        end
        tried[#tried + 1] = loader
    end
    error(("module '%s' not found:\n\t%s"):format(name, table.concat(tried, "\n\t")), 3)
end

---@param service anyorder.skynet.Service
function globals.give(service)
    local own = copy_of("_G")
    local package = {loaded = {_G = own}, preload = {}, path = "", cpath = "", config = package.config,
                     searchpath = search_path}
    for _, name in ipairs(LIBRARIES) do
        own[name] = copy_of(name)
        package.loaded[name] = own[name]
    end
    local registry = {_LOADED = package.loaded}
    own.debug.getregistry = function() return registry end
    own._G, own.package, package.loaded.package = own, package, package
    package.searchers = searchers_of(service, package)
    function own.require(name)
        local module, found = require_in(package, name)
        return module, found
    end
    service.globals, service.strings = own, own.string
end

return globals
