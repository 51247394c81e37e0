-- One node with two connections: the second waits for the first's lock, until that has been idle too long.
local ao = require "anyorder"

local function app()
    local function query(connection, sql)
        ao.sql_send("db", "Query", sql, nil, 0, connection)
        return ao.wait("reply")
    end
    ao.on("Query", function(rows) ao.wake("reply", rows) end)
    ao.on("Go", function()
        query("first", "BEGIN; DELETE FROM t")
        local deleted = query(2, "DELETE FROM t").changes
        ao.log("deleted %d after %d s, then %s", deleted, ao.now() // ao.seconds(1), query("first", "COMMIT").sqlstate)
    end)
end

local function setup()
    ao.add_database("db", "CREATE TABLE t (a); INSERT INTO t VALUES (1)",
        {isolation = "read committed", idle_timeout_us = ao.seconds(90)})
    ao.add_node("app", app)
    ao.command("app", "Go", 0)
end

return {name = "connections", setup = setup}
