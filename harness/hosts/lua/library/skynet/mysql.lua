-- The module "skynet.db.mysql", on a database node.
local ao = require "anyorder"
local server = require "anyorder.skynet.mysql_server"
local services = require "anyorder.skynet.services"

local ESCAPED = {["\0"] = "0", ["\b"] = "b", ["\n"] = "n", ["\r"] = "r", ["\t"] = "t", ["\26"] = "Z"}
local DEFAULT_PORT = 3306

local function nothing() end

---@param service anyorder.skynet.Service
---@return table
return function(service)
    local skynet = service.globals.require "skynet"
    local mysql = {disconnect = nothing, stmt_close = nothing}

    ---@param address integer
    ---@param text string
    ---@param values table?
    ---@return table
    local function ask(address, text, values)
        local results = skynet.call(address, "lua", text, values)
        if not results[2] then return results[1] end
        local last = results[#results]
        if last.badresult then
            results[#results] = nil
            for key, value in pairs(last) do results[key] = value end
        end
        results.multiresultset = true
        return results
    end

    function mysql.connect(options)
        if options.compact_arrays then ao.mistake("skynet.db.mysql's compact_arrays is not simulated") end
        local database = (services.settings.ports or {})[tonumber(options.port) or DEFAULT_PORT] or options.host
        local self = setmetatable({address = server.connect(service, database)}, {__index = mysql})
        if options.on_connect then options.on_connect(self) end
        return self
    end

    function mysql:query(text)
        return ask(self.address, text)
    end

    function mysql.prepare(_, text)
        return {text = text}
    end

    function mysql:execute(statement, ...)
        return ask(self.address, statement.text, table.pack(...))
    end

    function mysql:ping()
        return self:query("SET NAMES utf8")
    end

    function mysql.server_ver()
        return "8.0.0"
    end

    function mysql.quote_sql_str(text)
        local escaped = text:gsub("[%z\b\n\r\t\26\\'\"]", function(byte) return "\\" .. (ESCAPED[byte] or byte) end)
        return "'" .. escaped .. "'"
    end

    return mysql
end
