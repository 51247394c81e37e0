-- Two servers credit one wallet. A transaction does not make "read, add, write" safe: the read must lock the row.
local ao = require "anyorder"

local SCHEMA = [[
    CREATE TABLE wallets (player INTEGER PRIMARY KEY, gold INTEGER);
    INSERT INTO wallets VALUES (7, 100);
]]

local function server()
    ---Waits for the database's reply.
    ---@return anyorder.Rows
    local function query(sql, ...)
        ao.sql_send("db", "Query", sql, {...})
        local rows = ao.wait("reply")
        assert(not rows.error, rows.error)
        return rows
    end
    ao.on("Query", function(rows) ao.wake("reply", rows) end)

    ao.on("Reward", function(reward)
        local lock = ao.option_has("bug", "on") and "" or " FOR UPDATE"
        query("BEGIN")
        local wallet = query("SELECT gold FROM wallets WHERE player = ?" .. lock, reward.player)[1]
        query("UPDATE wallets SET gold = ? WHERE player = ?", wallet.gold + reward.gold, reward.player)
        query("COMMIT")
    end)
end

local function setup()
    ao.add_node("quests", server)
    ao.add_node("arena", server)
    ao.add_database("db", SCHEMA, {tables = "wallets", isolation = "read committed"})
    ao.command("quests", "Reward", 0, {player = 7, gold = 30})
    ao.command("arena", "Reward", ao.ms(200), {player = 7, gold = 5})
end

return {
    name = "lost-update",
    summary = "two transactions that both read the old balance",
    options = {{name = "bug", choices = {{name = "on", summary = "the balance is read without FOR UPDATE"}}}},
    setup = setup,
}
