-- Runs the SQL that --set gives, and prints the rows of its reply.
local ao = require "anyorder"

local function app()
    ao.on("Run", function() ao.sql_send("db", "Rows", ao.option_text("sql")) end)
    ao.on("Rows", function(rows) ao.log("gave %s", rows.error or rows[1] and rows[1].x) end)
end

local function setup()
    ao.add_database("db", ao.option_text("schema"), {
        tables = "notes",
        isolation = ao.option_text("isolation"),
        decimals = tonumber(ao.option_text("decimals") or ""),
    })
    ao.add_node("app", app)
    ao.command("app", "Run", 0)
end

return {
    name = "notes",
    options = {{name = "schema"}, {name = "sql"}, {name = "isolation"}, {name = "decimals"}},
    setup = setup,
}
