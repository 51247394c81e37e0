-- Stands for MySQL's end of each connection: it has the database node run one statement after another.
local ao = require "anyorder"
local private = require "anyorder.private"
local mail = require "anyorder.skynet.mail"
local services = require "anyorder.skynet.services"
local sql = require "anyorder.skynet.sql"

---@class anyorder.skynet.Connection
---@field database string
---@field service anyorder.skynet.Service
---@field sender anyorder.skynet.Sender
---@field requests {statements: string[], values: table?, session: integer, results: table[]}[] the first is running

local server = {}

-- MySQL's number and state for those of the database node.
local ERRORS = {
    ["23505"] = {1062, "23000"}, ["23502"] = {1048, "23000"}, ["23503"] = {1452, "23000"}, ["23514"] = {3819, "HY000"},
    ["40001"] = {1213, "40001"}, ["40P01"] = {1213, "40001"}, ["55P03"] = {3572, "HY000"}, ["08006"] = {2013, "HY000"},
}
local GIVE_ROWS, AUTOCOMMIT = {select = true, with = true}, 2

---@type table<integer, anyorder.skynet.Connection> by the tag of its running statement
local running = {}
local tag_count = 0

---@param statement string
---@return string
local function verb_of(statement)
    return statement:match("^[%s(]*(%a*)"):lower()
end

local go_on

---@param connection anyorder.skynet.Connection
---@param result table
local function take_result(connection, result)
    local request = connection.requests[1]
    request.results[#request.results + 1] = result
    if result.badresult or #request.results == #request.statements then
        table.remove(connection.requests, 1)
        local message = private.pack(request.results)
        services.post(connection.sender, connection.service, 0, services.RESPONSE, request.session, message)
    end
    go_on(connection)
end

---@param changes integer
---@param id integer
---@return table
local function done(changes, id)
    return {affected_rows = changes, insert_id = id, server_status = AUTOCOMMIT, warning_count = 0}
end

---@param connection anyorder.skynet.Connection
function go_on(connection)
    local request = connection.requests[1]
    if not request then return end
    local statement = request.statements[#request.results + 1]
    local verb = verb_of(statement)
    if verb == "use" or statement:lower():find("^%s*set%s+names") or statement:lower():find("^%s*set%s+char") then
        return take_result(connection, done(0, 0))
    end
    if verb == "insert" or verb == "replace" then statement = statement .. "; SELECT last_insert_rowid() AS id" end
    -- A reply may come after a crash, and must then match nothing.
    tag_count = tag_count + 1
    local start = ao.last_start().count << 32
    local tag = start + tag_count
    running[tag] = connection
    ao.sql_send(connection.database, "sql", statement, request.values, tag, start + connection.sender.number)
end

---@param rows table
function server.take_reply(rows)
    local connection = running[rows.tag]
    if not connection then return end
    running[rows.tag] = nil
    local request = connection.requests[1]
    if rows.error then
        local code = ERRORS[rows.sqlstate or rows.error:find("UNIQUE") and "23505"] or {1105, "HY000"}
        return take_result(connection, {badresult = true, err = rows.error, errno = code[1], sqlstate = code[2]})
    end
    local gives_rows = GIVE_ROWS[verb_of(request.statements[#request.results + 1])]
    local id = not gives_rows and rows.changes > 0 and rows[1] and rows[1].id or 0
    take_result(connection, gives_rows and table.move(rows, 1, #rows, 1, {}) or done(rows.changes, id))
end

---@param service anyorder.skynet.Service
---@param database string
---@return integer address of a service that answers each query with a list of results
function server.connect(service, database)
    local sender = services.add("mysql")
    local connection = {database = database, service = service, sender = sender, requests = {}}
    function sender.callback(_, message, _, session)
        local text, values = private.unpack(message)
        local statements = sql.translate(text)
        if not statements[1] then ao.mistake("an empty query was sent to %s", database) end
        mail.post(sender, {act = function()
            local request = {statements = statements, values = values, session = session, results = {}}
            table.insert(connection.requests, request)
            if #connection.requests == 1 then go_on(connection) end
        end})
    end
    return sender.address
end

return server
