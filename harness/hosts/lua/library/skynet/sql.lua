-- Turns MySQL's dialect into the database node's. What is left of MySQL's own is refused there, by name.
local ao = require "anyorder"

local sql = {}

local ESCAPES = {["0"] = "\0", b = "\b", n = "\n", r = "\r", t = "\t", Z = "\26", ["%"] = "\\%", _ = "\\_"}

---@param text string
---@param start integer of its opening quote
---@return string value, integer after
local function read_string(text, start)
    local quote, parts, at = text:sub(start, start), {}, start + 1
    while true do
        local stop = text:find("[\\" .. quote .. "]", at) or ao.mistake("a string in this SQL has no end: %s", text)
        local following = text:sub(stop + 1, stop + 1)
        parts[#parts + 1] = text:sub(at, stop - 1)
        if text:sub(stop, stop) == quote and following ~= quote then return table.concat(parts), stop + 1 end
        parts[#parts + 1], at = ESCAPES[following] or following, stop + 2
    end
end

---Takes out comments, and puts \1NUMBER\2 in place of each string and quoted name, so that patterns see only code.
---@param text string
---@return string code, string[] taken
local function without_strings(text)
    local parts, taken, at = {}, {}, 1
    while at <= #text do
        local stop = text:find("['\"`#/-]", at) or #text + 1
        local first = text:sub(stop, stop)
        parts[#parts + 1] = text:sub(at, stop - 1)
        at = text:match("^#[^\n]*()", stop) or text:match("^%-%-%f[%s\0][^\n]*()", stop)
            or text:match("^/%*.-%*/()", stop)
        if at then
            parts[#parts + 1] = " "
        elseif first == "`" then
            local name, after = text:match("^`([^`]*)`?()", stop)
            taken[#taken + 1], at = '"' .. name:gsub('"', '""') .. '"', after
            parts[#parts + 1] = "\1" .. #taken .. "\2"
        elseif first == "'" or first == '"' then
            local value
            value, at = read_string(text, stop)
            local hex = value:find("\0") and value:gsub(".", function(byte) return ("%02x"):format(byte:byte()) end)
            taken[#taken + 1] = hex and "x'" .. hex .. "'" or "'" .. value:gsub("'", "''") .. "'"
            parts[#parts + 1] = "\1" .. #taken .. "\2"
        else
            parts[#parts + 1], at = first, stop + 1
        end
    end
    return table.concat(parts), taken
end

---A pattern in which capitals match either case, and a blank any white space.
---@param pattern string
---@return string
local function loosely(pattern)
    return "%f[%w_]" .. pattern:gsub("%f[%%%u]%u+", function(word)
        return word:gsub("%u", function(letter) return "[" .. letter .. letter:lower() .. "]" end)
    end):gsub(" ", "%%s+")
end

local NOW = "strftime('%%Y-%%m-%%d %%H:%%M:%%S', 'now')"
local REQUEST_RULES = {
    {"INSERT IGNORE", "INSERT OR IGNORE"}, {"NOW%(%)", NOW}, {"UNIX_TIMESTAMP%(%)", "unixepoch()"},
    {"LOCK IN SHARE MODE", "FOR SHARE"}, {"IF%s*%(", "iif("}, {"GREATEST%s*%(", "max("}, {"LEAST%s*%(", "min("},
}
local VALUE, SIZE = "[%w_\1\2]+", "%s*%(?[%d, ]*%)?"
local SCHEMA_RULES = {
    {"ENGINE%s*=[^;]*", ""}, {"COMMENT%s*\1%d+\2", ""}, {"CHARACTER SET " .. VALUE, ""}, {"COLLATE " .. VALUE, ""},
    {"UNSIGNED", ""}, {"ZEROFILL", ""}, {"USING BTREE", ""}, {"ON UPDATE CURRENT_TIMESTAMP" .. SIZE, " "},
    {"UNIQUE KEY%s*[%w_\1\2]*%s*%(", "UNIQUE ("}, {"UNIQUE INDEX%s*[%w_\1\2]*%s*%(", "UNIQUE ("},
    {"ENUM%s*%b()", "TEXT"}, {"VARCHAR%s*%b()", "%0 COLLATE NOCASE"},
}
for _, rules in ipairs {REQUEST_RULES, SCHEMA_RULES} do
    for _, rule in ipairs(rules) do rule[1] = loosely(rule[1]) end
end
local UPSERT, OLD_VALUE = loosely("ON DUPLICATE KEY UPDATE(.*)"), loosely("VALUES%s*%((" .. VALUE .. ")%)")

---@param code string
---@param rules string[][]
---@param taken string[]
---@return string
local function finish(code, rules, taken)
    for _, rule in ipairs(rules) do code = code:gsub(rule[1], rule[2]) end
    return (code:gsub("\1(%d+)\2", function(number) return taken[tonumber(number)] end))
end

---@param text string
---@return string[] statements
function sql.translate(text)
    local code, taken = without_strings(text)
    local statements = {}
    for statement in code:gmatch("[^;]*[^;%s][^;]*") do
        statement = statement:gsub(UPSERT, function(changes)
            return "ON CONFLICT DO UPDATE SET" .. changes:gsub(OLD_VALUE, "excluded.%1")
        end)
        statements[#statements + 1] = finish(statement, REQUEST_RULES, taken)
    end
    return statements
end

---@param statement string
---@return string
local function translate_table(statement)
    for _, word in ipairs {"KEY", "INDEX"} do
        statement = statement:gsub(",%s*" .. loosely(word) .. "[^(,]*%b()", "")
    end
    -- Only a key of the type INTEGER counts up by itself.
    statement = statement:gsub(loosely("%a*INT%a*" .. SIZE .. "([^,]-)AUTO_INCREMENT"), "INTEGER %1")
    return statement
end

---Takes what mysqldump writes. Statements that only concern a server are left out.
---@param text string
---@return string
function sql.translate_schema(text)
    local code, taken = without_strings((text:gsub("^\239\187\191", "")))
    local statements = {}
    for statement in code:gmatch("[^;]*[^;%s][^;]*") do
        local first, second = statement:lower():match("^%s*(%a+)%s*(%a*)")
        if first == "insert" or first == "create" and second ~= "database" then
            statement = first == "create" and translate_table(statement) or statement
            statements[#statements + 1] = finish(statement, SCHEMA_RULES, taken)
        elseif not (" set use drop lock unlock create begin commit "):find(" " .. tostring(first) .. " ") then
            statements[#statements + 1] = finish(statement, {}, taken)
        end
    end
    return table.concat(statements, ";\n")
end

return sql
