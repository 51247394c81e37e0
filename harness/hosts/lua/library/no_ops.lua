-- Engine functions and methods that do nothing, declared by pattern. Each call is counted in the summary.
local ao = require "anyorder"
local private = require "anyorder.private"

local no_ops = {}

---@class anyorder.NoOpRule
---@field owner string the pattern of a class, the path of a global table, or "" for the globals
---@field mark ":"|"."|"" what stands between the owner and the name
---@field name string a pattern
---@field results? table packed; absent from a rule that excludes

---@class anyorder.NoOpOwner
---@field name string
---@field mark ":"|"."|""
---@field table table
---@field reserved table<string, true> names that are never no-ops
---@field made? table<string, function|false> by name, once the table falls back on the rules

---@type anyorder.NoOpRule[]
local rules = {}
---@type table<table, anyorder.NoOpOwner>
local owners = {}

---Counts one call. It is for a function that you write yourself, and that leaves out what the engine does.
---@param name string
function no_ops.record(name)
    if type(name) ~= "string" then ao.mistake("no_ops.record needs a name, not %s", name) end
    private.count_no_op(name)
end

---@param rule anyorder.NoOpRule
---@param owner? string nil for any
---@param mark string
---@return boolean
local function is_about(rule, owner, mark)
    return rule.mark == mark and (not owner or private.fits(rule.owner, owner))
end

---@param owner? string nil for any
---@param mark string
---@param name string
---@return table? results those of the last rule that fits, unless any rule excludes the name
local function results_of(owner, mark, name)
    local results
    for _, rule in ipairs(rules) do
        if is_about(rule, owner, mark) and private.fits(rule.name, name) then
            if not rule.results then return nil end
            results = rule.results
        end
    end
    return results
end

---@param owner anyorder.NoOpOwner
---@param name string
---@return function|false
local function make(owner, name)
    local results = name:find("^[%a_][%w_]*$") and not owner.reserved[name] and results_of(owner.name, owner.mark, name)
    if not results then return false end
    local whole_name = owner.name .. owner.mark .. name
    return function()
        private.count_no_op(whole_name)
        return table.unpack(results, 1, results.n)
    end
end

---@param index? table|function
---@param self table
---@param name any
---@return any
local function look_up(index, self, name)
    if type(index) == "function" then return index(self, name) end
    return index and index[name]
end

---What the table inherits comes first. The error of a strict table stands only for a name that is no no-op.
---@param owner anyorder.NoOpOwner
---@param inherited? table|function the __index that the table had
---@return fun(self: table, name: any): any
local function new_index(owner, inherited)
    return function(self, name)
        if type(name) == "string" and owner.made[name] == nil then owner.made[name] = make(owner, name) end
        local no_op = owner.made[name]
        if not no_op then return look_up(inherited, self, name) end
        local succeeded, found = pcall(look_up, inherited, self, name)
        if succeeded and found ~= nil then return found end
        return no_op
    end
end

---Tables that no rule is about are left as they are. A metatable is copied, since others may share it.
---@param owner anyorder.NoOpOwner
local function apply_rules(owner)
    local has_index, is_wanted = owner.made ~= nil, false
    for _, rule in ipairs(rules) do
        is_wanted = is_wanted or is_about(rule, owner.name, owner.mark)
    end
    if not is_wanted then return end
    owner.made = {}
    if has_index then return end
    local metatable = {}
    for key, value in next, debug.getmetatable(owner.table) or {} do metatable[key] = value end
    if metatable.__metatable ~= nil then
        ao.mistake("%s cannot have no-ops, as its metatable is protected", owner.mark == "" and "_G" or owner.name)
    end
    metatable.__index = new_index(owner, metatable.__index)
    setmetatable(owner.table, metatable)
end

---Makes the global tables of a path that are not there yet.
---@param pattern string
---@param path string
local function add_global_owner(pattern, path)
    local found = _G
    for name in path:gmatch("[^.]+") do
        if rawget(found, name) == nil then rawset(found, name, {}) end
        found = rawget(found, name)
        if type(found) ~= "table" then
            ao.mistake('the no-op "%s" needs %s to be a table, but it is a %s', pattern, name, type(found))
        end
    end
    owners[found] = owners[found] or {name = path, mark = path == "" and "" or ".", table = found, reserved = {}}
end

---@param text string
---@return boolean
local function is_pattern(text)
    return text:gsub("%[!?[%w_-]+%]", "?"):find("^[%w_*?]+$") ~= nil
end

---@param pattern any
---@param results table
---@return anyorder.NoOpRule
local function read_rule(pattern, results)
    if type(pattern) ~= "string" then ao.mistake("a no-op's pattern must be text, not a %s", type(pattern)) end
    local excludes, rest = pattern:match("^%s*(!?)(.-)%s*$")
    local owner, mark, name = rest:match("^(.*)([.:])(.*)$")
    local is_valid = is_pattern(name or rest) and
        (not mark or mark == ":" and is_pattern(owner) or (owner .. mark):gsub("[%a_][%w_]*%.", "") == "")
    if not is_valid then
        ao.mistake('"%s" is no pattern of no-ops; write one as "Log*", "Table.Log*" or "Class:Set[A-Z]*"', pattern)
    end
    return {owner = owner or "", mark = mark or "", name = name or rest, results = excludes == "" and results or nil}
end

---Declares no-ops. Call it at the top level of the model, where `anyorder globals` sees it too.
---@param patterns string[] such as "Log*", "Analytics.*", "Widget:Set*", and "!Logger" to leave a name out
---@param ... any what each of them returns
function no_ops.declare(patterns, ...)
    if type(patterns) ~= "table" then ao.mistake('no_ops.declare needs a list of patterns, as in {"Log*"}') end
    for key, pattern in pairs(patterns) do
        if math.type(key) ~= "integer" then
            ao.mistake('no_ops.declare needs a plain list of patterns, but this one has the key "%s"', key)
        end
        local rule = read_rule(pattern, table.pack(...))
        rules[#rules + 1] = rule
        if rule.mark ~= ":" and rule.results then add_global_owner(pattern, rule.owner) end
    end
    for _, owner in pairs(owners) do apply_rules(owner) end
end

---Names a table of methods, so that patterns such as "NAME:Set*" reach it, whenever they are declared.
---@param name string
---@param methods table an object, or what objects have as their __index
---@param reserved? string[] fields that may be nil, and are never no-ops
---@return table methods
function no_ops.class(name, methods, reserved)
    if type(name) ~= "string" or not name:find("^[%a_][%w_]*$") or type(methods) ~= "table" then
        ao.mistake('no_ops.class needs a name and a table of methods, as in no_ops.class("Effect", Effect)')
    elseif owners[methods] then
        ao.mistake('the table for the class "%s" already has no-ops as "%s"', name, owners[methods].name)
    end
    local owner = {name = name, mark = ":", table = methods, reserved = {}}
    for _, field in ipairs(reserved or {}) do owner.reserved[field] = true end
    owners[methods] = owner
    apply_rules(owner)
    return methods
end

---For `globals`, which cannot tell an object's class.
---@param owner? string
---@param mark ":"|"."|""
---@param name string
---@return boolean
function private.is_no_op(owner, mark, name)
    return results_of(owner, mark, name) ~= nil
end

return no_ops
