-- For `anyorder globals`: works out what a boundary lacks from the uses in the files. runtime/uses.h explains paths.
require "anyorder.no_ops"
local private = require "anyorder.private"

---Each table has the first place of each of its keys.
---@class anyorder.Uses
---@field read table<string, string> by path, like the next two
---@field called table<string, string>
---@field written table<string, string>
---@field copies table<string, string> by "FROM TO"
---@field globals_read table<string, string> by name, like the next
---@field globals_written table<string, string>

---A global, or what is reached from it by fields, methods and calls.
---@class anyorder.Use
---@field place? string
---@field call_place? string
---@field is_written? boolean
---@field is_method? boolean
---@field is_indexed? boolean
---@field is_missing? boolean the boundary must supply it
---@field gives_object? boolean
---@field is_supplied? boolean it is there without the skeleton
---@field members table<string, anyorder.Use>
---@field result? anyorder.Use

---@class anyorder.Gaps
---@field missing {name: string, place: string}[] globals
---@field missing_methods {name: string, place: string}[] as ":Name" or "Table.Name"
---@field globals anyorder.Use its members are the globals
---@field methods table<string, string> the place of each that objects need
---@field chained table<string, boolean> those of them whose result is an object too

local globals = {members = {}} ---@type anyorder.Use
local defined_members = {} ---@type table<string, true> in any table, as an object's class is not known
local methods, chained, missing_methods = {}, {}, {}

---@param path string
---@return anyorder.Use
local function use_at(path)
    local use = globals
    for mark, name in ("." .. path):gmatch("([.:(])([^.:(]*)") do
        if mark == "(" then
            use.result = use.result or {members = {}}
            use = use.result
        else
            use.is_indexed, use.members[name] = true, use.members[name] or {members = {}}
            use = use.members[name]
            use.is_method = use.is_method or mark == ":"
        end
    end
    return use
end

---@param from anyorder.Use
---@param to anyorder.Use
---@return boolean is_changed
local function take_shape(from, to)
    local is_changed = to.is_indexed and not from.is_indexed or to.call_place and not from.call_place
    from.is_indexed, from.call_place = from.is_indexed or to.is_indexed, from.call_place or to.call_place
    return is_changed
end

---After `Shop = Module()`, the result of Module is whatever Shop is used as.
---@param copies table<string, string>
local function follow_copies(copies)
    local links = {}
    for copy in pairs(copies) do
        local from, to = copy:match("(.*) (.*)")
        if not to:find("%?$") then links[#links + 1] = {use_at(from), use_at(to)} end
    end
    repeat
        local is_changed = false
        for _, link in ipairs(links) do is_changed = take_shape(link[1], link[2]) or is_changed end
    until not is_changed
end

---@param uses anyorder.Uses
local function build_tree(uses)
    for path, place in pairs(uses.read) do use_at(path).place = place end
    for path, place in pairs(uses.called) do
        local use = use_at(path)
        use.place, use.call_place = use.place or place, place
        local verb = path:match("^@anyorder%.[^:]*:([%w_]+)$") -- of a script, which is written in C
        if verb then defined_members[verb] = true end
    end
    for path in pairs(uses.written) do
        use_at(path).is_written = true
        defined_members[path:match("%.([%w_]+)$") or ""] = true
    end
    follow_copies(uses.copies)
end

---@param name string
---@param place string
local function list_method(name, place)
    missing_methods[name] = missing_methods[name] or place
end

---A result that has only the methods of strings called on it is none.
---@param use anyorder.Use
---@return boolean
local function gives_object(use)
    local result = use.result
    if not (result and result.is_indexed) then return false end
    for name, member in pairs(result.members) do
        if not (member.is_method and string[name]) then return true end
    end
    return next(result.members) == nil
end

---@param use anyorder.Use of an object whose class is not known
---@param is_stub? boolean it comes from the skeleton, so that no file's method of the same name can serve
local function judge_object(use, is_stub)
    for name, member in pairs(use.members) do
        local is_method = member.is_method and not member.is_written and not string[name] and name ~= "?"
        local is_lacking = is_method and not defined_members[name] and not private.is_no_op(nil, ":", name)
        if is_lacking then list_method(":" .. name, member.call_place) end
        if is_lacking or is_method and is_stub then
            methods[name] = methods[name] or member.call_place
            chained[name] = chained[name] or gives_object(member)
            if member.result then judge_object(member.result, true) end
        else
            judge_object(member)
        end
    end
    if use.result then judge_object(use.result) end
end

---@param use anyorder.Use that nothing defines
---@param path string
local function judge_missing(use, path)
    use.is_missing, use.gives_object = true, gives_object(use)
    for name, member in pairs(use.members) do
        if member.is_written or name == "?" then
            judge_object(member)
        else
            if member.call_place then list_method(path .. "." .. name, member.call_place) end
            judge_missing(member, path .. "." .. name)
        end
    end
    if use.result then judge_object(use.result, true) end
end

---A table of Lua or of the model can be looked into.
---@param use anyorder.Use
---@param path string
---@param value table
local function judge_known_table(use, path, value)
    use.is_supplied = true
    for name, member in pairs(use.members) do
        local succeeded, found = pcall(function() return value[name] end)
        if succeeded and type(found) == "table" then
            judge_known_table(member, path .. "." .. name, found)
        elseif succeeded and found ~= nil or not member.call_place or defined_members[name] or name == "?" then
            judge_object(member)
        else
            list_method(path .. "." .. name, member.call_place)
            judge_missing(member, path .. "." .. name)
        end
    end
    if use.result then judge_object(use.result) end
end

---What a file assigns may be a table of the engine's functions, or an object of any class.
---@param use anyorder.Use
---@param name string
local function judge_assigned(use, name)
    use.is_supplied = true
    judge_object(use)
    for field, member in pairs(use.members) do
        if member.call_place and not member.is_method and not defined_members[field] and field ~= "?" then
            list_method(name .. "." .. field, member.call_place)
            judge_missing(member, name .. "." .. field)
        end
    end
end

---A pattern makes a function, which is of no use to code that indexes it.
---@param name string
---@param uses anyorder.Uses
---@return boolean
local function is_defined(name, uses)
    local use = globals.members[name]
    return rawget(_G, name) ~= nil or uses.globals_written[name] ~= nil or
        private.is_no_op("", "", name) and not (use and use.is_indexed)
end

---@param places table<string, string>
---@return {name: string, place: string}[]
local function as_list(places)
    local list = {}
    for name, place in pairs(places) do list[#list + 1] = {name = name, place = place} end
    return list
end

---@param uses anyorder.Uses
---@return anyorder.Gaps
return function(uses)
    build_tree(uses)
    for name, use in pairs(globals.members) do
        if type(rawget(_G, name)) == "table" then
            judge_known_table(use, name, rawget(_G, name))
        elseif name:find("^[?@]") or rawget(_G, name) ~= nil then
            judge_object(use)
        elseif use.is_written or is_defined(name, uses) then
            judge_assigned(use, name)
        else
            judge_missing(use, name)
        end
    end
    local missing = {}
    for name, place in pairs(uses.globals_read) do
        if not is_defined(name, uses) then missing[name] = place end
    end
    return {missing = as_list(missing), missing_methods = as_list(missing_methods), globals = globals,
        methods = methods, chained = chained}
end
