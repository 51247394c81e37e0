-- Reads the XML file that describes a config table's columns, through the model's mapping function.
local ao = require "anyorder"
local private = require "anyorder.private"

---What the mapping function makes of one element. Several elements may speak of one column.
---@class anyorder.ColumnFacts
---@field name? string the column
---@field type? string as in a row of types
---@field default? string|number|boolean stands for an empty cell, and is read like one
---@field key? boolean the column indexes the rows, inside the keys before it
---@field index? string|string[] the keys by name, for an element that lists them; it needs no `name`
local FACTS = {name = {string = true}, type = {string = true}, key = {boolean = true},
    default = {string = true, number = true, boolean = true}, index = {string = true, table = true}}

---@class anyorder.Column
---@field name string
---@field place string where it is first described
---@field type? string in the parser's form
---@field default? string
---@field default_place? string
---@field is_key? boolean

---@class anyorder.Description
---@field path string
---@field columns anyorder.Column[]
---@field keys anyorder.Column[]
---@field private named table<string, anyorder.Column>
---@field private options anyorder.TabOptions
local Description = {}
Description.__index = Description

---@param text string
---@return string
local function trimmed(text)
    return text:match("^%s*(.-)%s*$")
end

---@param facts any
---@param place string
local function check_facts(facts, place)
    if type(facts) ~= "table" then
        ao.mistake("%s: `describe` must return a table or nil, not a %s", place, type(facts))
    end
    for name, value in pairs(facts) do
        if not FACTS[name] then
            ao.mistake('%s: a column has no "%s"%s', place, name, private.hint(name, FACTS))
        elseif not FACTS[name][type(value)] then
            ao.mistake('%s: the `%s` that `describe` returns cannot be a %s', place, name, type(value))
        end
    end
end

---@param name any
---@param place string
---@return anyorder.Column
function Description:column(name, place)
    name = type(name) == "string" and trimmed(name) or ""
    if name == "" then ao.mistake("%s: `describe` gives a column no name", place) end
    if not self.named[name] then
        self.named[name] = {name = name, place = place}
        table.insert(self.columns, self.named[name])
    end
    return self.named[name]
end

---@param column anyorder.Column
function Description:add_key(column)
    if not column.is_key then table.insert(self.keys, column) end
    column.is_key = true
end

---@param facts anyorder.ColumnFacts
---@param place string
function Description:add(facts, place)
    check_facts(facts, place)
    for _, name in ipairs(type(facts.index) == "table" and facts.index or {facts.index}) do
        self:add_key(self:column(name, place))
    end
    if facts.index and not (facts.name or facts.type or facts.key or facts.default ~= nil) then return end
    local column = self:column(facts.name, place)
    if facts.type and column.type or facts.default ~= nil and column.default then
        ao.mistake('%s: the column "%s" is already described, at %s', place, column.name, column.place)
    end
    if facts.type and trimmed(facts.type) ~= "" then
        local succeeded, result =
            pcall(private.parse_type, facts.type, place, self.options.separators, self.options.types)
        column.type = succeeded and result or ao.mistake("%s", result)
    end
    if facts.default ~= nil then column.default, column.default_place = tostring(facts.default), place end
    if facts.key then self:add_key(column) end
end

---@param column anyorder.Column
---@param names table<integer, string>
---@return integer? position of its name or, failing that, of the only one that differs in letter case alone
local function position_of(column, names)
    local alike = {}
    for position, name in pairs(names) do
        if name == column.name then return position end
        if name:lower() == column.name:lower() then alike[#alike + 1] = position end
    end
    return not alike[2] and alike[1] or nil
end

---Finds each column in the table's first row, whose spelling it then takes.
---@param path string of the table
---@param names table<integer, string> by position
---@return table<integer, anyorder.Column>
function Description:match(path, names)
    local matched, known = {}, {}
    for _, name in pairs(names) do known[name] = true end
    for _, column in ipairs(self.columns) do
        local position = position_of(column, names) or
            ao.mistake('%s: %s has no column "%s"%s', column.place, path, column.name, private.hint(column.name, known))
        local same = matched[position] or column
        if same ~= column and (same.type and column.type or same.default and column.default) then
            ao.mistake('%s: the column "%s" is already described, at %s', column.place, column.name, same.place)
        end
        column.name, same.type = names[position], same.type or column.type
        same.default, same.default_place = same.default or column.default, same.default_place or column.default_place
        matched[position] = same
    end
    for position, name in pairs(names) do
        if self.options.type_row == 0 and not (matched[position] and matched[position].type) then
            ao.mistake('%s gives no type for the column "%s" of %s; describe it, or set the option `type_row`',
                self.path, name, path)
        end
    end
    return matched
end

---@return string[] names of the keys, outermost first, as the table spells them
function Description:index()
    local names, is_listed = {}, {}
    for _, column in ipairs(self.keys) do
        if not is_listed[column.name] then names[#names + 1], is_listed[column.name] = column.name, true end
    end
    return names
end

---@param file string of the table
---@param options anyorder.TabOptions
---@return anyorder.Description
return function(file, options)
    local encoding = options.description_encoding or nil
    local text, path = private.read_data(options.description or private.file_beside(file, ".desc"), encoding,
        "description_encoding")
    local description = setmetatable({path = path, columns = {}, keys = {}, named = {}, options = options}, Description)
    local function visit(element)
        local place = ("%s:%d"):format(path, element.line)
        local succeeded, facts = pcall(options.describe, element)
        if not succeeded then ao.mistake("%s: `describe` failed: %s", place, facts) end
        if facts then description:add(facts, place) end
        for _, inner in ipairs(element) do visit(inner) end
    end
    visit(private.parse_xml(text, path, encoding, "description_encoding"))
    if not description.columns[1] then ao.mistake("`describe` finds no column in %s", path) end
    return description
end
