-- Config tables from .tab files: indexed by chosen columns, and with cells that --set can override.
local ao = require "anyorder"
local private = require "anyorder.private"

local tab = {}

---Put this among a model's options, so that `--set tab.Rooms.2.Stake=500` is accepted.
tab.option = {name = "tab.*", summary = "a config cell: tab.FILE.INDEX.COLUMN=VALUE"}

---@class anyorder.TabOptions
---@field index? string|string[] the columns whose values key the rows, outermost first; by default, a list of rows
---@field encoding? string as iconv names it; default "UTF-8"
---@field separators? string one character for each level of nesting, outermost first; default ";,|"
---@field type_row? integer by default 2, or none if there is a description
---@field types? table<string, string> the engine's own names of types, such as {uint32 = "int"}
---@field header_rows? integer how many rows come before the data; default 4
---@field describe? fun(element: anyorder.Element): anyorder.ColumnFacts? maps each element of the description
---@field description? string its path; by default the table's, with the extension .desc
---@field description_encoding? string for one that Expat lacks, such as GBK
local DEFAULTS = {index = {}, encoding = "UTF-8", separators = ";,|", type_row = 2, types = {}, header_rows = 4,
    describe = false, description = false, description_encoding = false}

---@return any ... what the parser gave; its error is a mistake in the input, never a finding
local function parsed(succeeded, ...)
    if not succeeded then
        ao.mistake("%s", (...))
    end
    return ...
end

---@param path string
---@param index string[]
---@param types table<string, string>
local function check_index(path, index, types)
    for _, column in ipairs(index) do
        if not types[column] then
            ao.mistake('%s has no column "%s"%s', path, column, private.hint(column, types))
        elseif #types[column] > 1 then
            ao.mistake('%s cannot be indexed by "%s", whose cells hold several values', path, column)
        end
    end
end

---@param rows table[]
---@param index string[]
---@return table<string, table> rows by the name that --set has for them
local function name_rows(rows, index)
    local named = {}
    for position, row in ipairs(rows) do
        local parts = {}
        for level, column in ipairs(index) do
            parts[level] = tostring(row[column])
        end
        named[index[1] and table.concat(parts, ".") or tostring(position)] = row
    end
    return named
end

---@param name string
---@param rows table[]
---@param types table<string, string>
---@param options anyorder.TabOptions
local function override(name, rows, types, options)
    local named
    for key, text in pairs(private.take_overrides(name)) do
        named = named or name_rows(rows, options.index)
        local row, column = key:sub(#"tab." + #name + 2):match("^(.*)%.([^.]*)$")
        if not row then
            ao.mistake("--set %s must have the form tab.%s.INDEX.COLUMN", key, name)
        elseif not named[row] then
            ao.mistake('--set %s: there is no row "%s"%s', key, row, private.hint(row, named))
        elseif not types[column] then
            ao.mistake('--set %s: there is no column "%s"%s', key, column, private.hint(column, types))
        end
        named[row][column] = parsed(pcall(private.parse_cell, text, "--set " .. key, options.separators, types[column]))
    end
end

---@param path string
---@param rows table[]
---@param numbers integer[] each row's number in the file
---@param index string[]
---@return table
local function build_index(path, rows, numbers, index)
    local root, last = {}, index[#index]
    for position, row in ipairs(rows) do
        local level = root
        for depth = 1, #index - 1 do
            local key = row[index[depth]]
            level[key] = level[key] or {}
            level = level[key]
        end
        if level[row[last]] then
            ao.mistake('%s, row %d, column %s: an earlier row has the same index, "%s"', path, numbers[position],
                last, row[last])
        end
        level[row[last]] = row
    end
    return root
end

---@param given anyorder.TabOptions
---@return anyorder.TabOptions
local function complete(given)
    private.check_settings(given, DEFAULTS)
    local options = {}
    for name, default in pairs(DEFAULTS) do
        options[name] = given[name] or default
    end
    options.index = type(options.index) == "table" and options.index or {options.index}
    if options.describe and type(options.describe) ~= "function" then
        ao.mistake("the option `describe` must be a function, not a %s", type(options.describe))
    elseif not options.describe and (options.description or options.description_encoding) then
        ao.mistake("a description needs the option `describe`, a function that maps its elements to columns")
    end
    if options.describe and not given.type_row then options.type_row = 0 end
    options.types = {}
    for alias, meaning in pairs(given.types or {}) do
        options.types[alias:lower()] = meaning
    end
    return options
end

---@param file string a path from the model's folder
---@param options? anyorder.TabOptions
---@return table rows each a table of values by column
function tab.load(file, options)
    local has_index = options and options.index
    options = complete(options or {})
    local text, path = ao.read_file(file, options.encoding)
    local description = options.describe and require("anyorder.tab_description")(file, options)
    local match = description and function(names) return description:match(path, names) end
    local rows, numbers, types = parsed(pcall(private.parse_tab, text, path, options.separators, options.types,
        options.type_row, options.header_rows, match))
    if description and not has_index then options.index = description:index() end
    check_index(path, options.index, types)
    override((file:match("[^/]*$"):gsub("%.[^.]*$", "")), rows, types, options)
    return options.index[1] and build_index(path, rows, numbers, options.index) or rows
end

return tab
