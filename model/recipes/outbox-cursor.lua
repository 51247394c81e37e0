-- A relay mails a receipt for each row of an outbox. An id is drawn at the INSERT and shows at the COMMIT, so a lower
-- one can show later: the relay must mark the rows that it has taken, and not remember the highest id.
local ao = require "anyorder"

local SCHEMA = [[
    CREATE TABLE outbox (id SERIAL PRIMARY KEY, sale INTEGER, is_taken BOOLEAN DEFAULT FALSE);
]]

---Waits for the database's reply.
---@return anyorder.Rows
local function query(sql, ...)
    ao.sql_send("db", "Query", sql, {...})
    local rows = ao.wait("reply")
    assert(not rows.error, rows.error)
    return rows
end

local function shop()
    ao.on("Query", function(rows) ao.wake("reply", rows) end)
    ao.on("Sell", function(command)
        query("BEGIN")
        query("INSERT INTO outbox (sale) VALUES (?)", command.sale)
        ao.token_issue("receipt", command.sale)
        query("COMMIT")
        ao.send("relay", "Poll")
    end)
end

local function relay()
    local highest_id, polls = 0, 0

    local function take_rows()
        if ao.option_has("bug", "on") then return query("SELECT * FROM outbox WHERE id > ? ORDER BY id", highest_id) end
        return query("UPDATE outbox SET is_taken = TRUE WHERE NOT is_taken RETURNING *")
    end

    ao.on("Query", function(rows) ao.wake("reply", rows) end)
    ao.on("Poll", function()
        polls = polls + 1
        if polls > 1 then return end -- the poll under way goes round again
        while polls > 0 do
            for _, row in ipairs(take_rows()) do
                ao.token_apply("receipt", row.sale)
                highest_id = row.id
            end
            polls = polls - 1
        end
    end)
end

local function setup()
    ao.add_node("shop1", shop)
    ao.add_node("shop2", shop)
    ao.add_node("relay", relay)
    ao.add_database("db", SCHEMA, {isolation = "read committed"})
    ao.token_kind("receipt")
    ao.command("shop1", "Sell", 0, {sale = 71})
    ao.command("shop2", "Sell", ao.ms(200), {sale = 72})
end

return {
    name = "outbox-cursor",
    summary = "a poller that passes an id before it commits",
    options = {{name = "bug", choices = {{name = "on", summary = "the relay asks only for higher ids"}}}},
    setup = setup,
}
