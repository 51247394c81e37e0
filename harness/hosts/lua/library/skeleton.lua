-- For `anyorder globals`: writes what a boundary lacks as a Lua file, with a stub for each function and method.
local KEYWORDS = {}
for word in ([[and break do else elseif end false for function goto if in local nil not or repeat return then true
    until while]]):gmatch("%a+") do
    KEYWORDS[word] = true
end

local HEAD = [[
-- The skeleton of a boundary, from `anyorder globals`. Require it before the business files are loaded.
-- Each function is a no-op that summaries list, until you fill it in. Above it is a place that uses it.
-- A value is commented out until you give it.
-- luacheck: ignore
require("anyorder").library()
local $no_ops = require "anyorder.no_ops"

-- The methods of the engine's objects, whose classes cannot be told from the files.
local $Object = {}
$Object.__index = $Object]]

local TAIL = [[

return {
    Object = $Object,
    ---Gives a class, such as screen.Widget or boundary.Module, the methods above that it lacks.
    ---@param class table
    extend = function(class)
        for name, method in pairs($Object) do
            if name ~= "__index" and class[name] == nil then class[name] = method end
        end
    end,
}
]]

local lines = {}
local locals = {} ---@type table<string, string> the names that the file's locals get

---@param format string in which $NAME is one of the file's locals
---@param ... string
local function add(format, ...)
    lines[#lines + 1] = format:gsub("%$([%w_]+)", locals):format(...)
end

---A file's name may hold a line break, which would end a comment.
---@param text string
---@return string
local function in_comment(text)
    return (text:gsub("%c", function(character) return ("\\%03d"):format(character:byte()) end))
end

---@param owner? string nil for a global
---@param name string
---@return string
local function expression(owner, name)
    if KEYWORDS[name] or name == "_ENV" then return ("%s[%q]"):format(owner or "_G", name) end
    return owner and owner .. "." .. name or name
end

---@param target string an expression
---@param label string its name in summaries
---@param is_method? boolean
---@param gives_object? boolean
local function add_function(target, label, is_method, gives_object)
    if target:find("[", 1, true) then
        add("%s = function(%s...)", target, is_method and "self, " or "")
    else
        add("function %s(...)", is_method and target:gsub("%.([^.]*)$", ":%1") or target)
    end
    add("    $no_ops.record(%q)", label)
    if gives_object then add("    return setmetatable({}, $Object)") end
    add("end")
end

---@param use anyorder.Use
---@param target string
---@param label string
local function add_missing(use, target, label)
    add("\n-- %s", in_comment(use.call_place or use.place or label))
    if use.is_indexed and use.call_place then
        add("%s = setmetatable({}, {__call = function(self, ...)", target)
        add("    $no_ops.record(%q)", label)
        if use.gives_object then add("    return setmetatable({}, $Object)") end
        add("end})")
    elseif use.is_indexed then
        add("%s = {}", target)
    elseif use.call_place then
        add_function(target, label, use.is_method, use.gives_object)
    else
        add("-- %s = nil", target)
    end
end

---@param use anyorder.Use
---@return boolean
local function lacks_any(use)
    for _, member in pairs(use.members) do
        if member.is_missing or member.is_supplied and lacks_any(member) then return true end
    end
    return false
end

---@param use anyorder.Use
---@param owner? string
---@param owner_label? string
local function add_members(use, owner, owner_label)
    for name, member in pairs(use.members) do
        local target, label = expression(owner, name), owner_label and owner_label .. "." .. name or name
        if member.is_missing then
            add_missing(member, target, label)
        elseif member.is_supplied and lacks_any(member) then
            add("\n%s = %s or {}", target, target)
        end
        if member.is_missing or member.is_supplied then add_members(member, target, label) end
    end
end

---@param gaps anyorder.Gaps
---@param not_scanned string[]
---@return string
return function(gaps, not_scanned)
    for _, name in ipairs {"no_ops", "Object"} do
        locals[name] = name
        while gaps.globals.members[locals[name]] do locals[name] = locals[name] .. "_" end
    end
    add(HEAD)
    for _, path in ipairs(not_scanned) do add("\n-- Left out, as it could not be scanned: %s", in_comment(path)) end
    for name, place in pairs(gaps.methods) do
        add("\n-- %s", in_comment(place))
        add_function(expression(locals.Object, name), "Object:" .. name, true, gaps.chained[name])
    end
    add_members(gaps.globals)
    add(TAIL)
    return table.concat(lines, "\n")
end
