-- A customer's two accounts may not be overdrawn together. Two withdrawals write different rows, so no lock and no
-- snapshot keeps them apart: they must be serializable, and try again when they fail.
local ao = require "anyorder"

local SCHEMA = [[
    CREATE TABLE accounts (name TEXT PRIMARY KEY, cents INTEGER);
    INSERT INTO accounts VALUES ('checking', 5000), ('savings', 5000);
]]

local function teller()
    ---Waits for the database's reply.
    ---@return anyorder.Rows
    local function query(sql, ...)
        ao.sql_send("db", "Query", sql, {...})
        return ao.wait("reply")
    end
    ao.on("Query", function(rows) ao.wake("reply", rows) end)

    ---Returns the reply to its COMMIT. Each teller has a row of its own, so nothing fails before that.
    local function withdraw(account, cents)
        query(ao.option_has("bug", "on") and "BEGIN" or "BEGIN ISOLATION LEVEL SERIALIZABLE")
        if query("SELECT sum(cents) AS total FROM accounts")[1].total >= cents then
            query("UPDATE accounts SET cents = cents - ? WHERE name = ?", cents, account)
        end
        return query("COMMIT")
    end

    ao.on("Withdraw", function(order)
        local reply = withdraw(order.account, order.cents)
        while reply.sqlstate == "40001" do reply = withdraw(order.account, order.cents) end
        assert(not reply.error, reply.error)
    end)
end

local function one_withdrawal_is_paid()
    local total = ao.sql_read("db", "SELECT sum(cents) AS total FROM accounts")[1].total
    ao.assert(total == 2000, "one withdrawal is paid", "the accounts hold %d cents together", total)
end

local function setup()
    ao.add_node("branch", teller)
    ao.add_node("app", teller)
    ao.add_database("db", SCHEMA, {isolation = "snapshot"})
    ao.check {at_end = one_withdrawal_is_paid}
    ao.command("branch", "Withdraw", 0, {account = "checking", cents = 8000})
    ao.command("app", "Withdraw", ao.ms(200), {account = "savings", cents = 8000})
end

return {
    name = "write-skew",
    summary = "two withdrawals that each see enough money",
    options = {{name = "bug", choices = {{name = "on", summary = "the transactions run on snapshots only"}}}},
    setup = setup,
}
