-- The checkout page and a webhook both fulfil a paid order. The check and the write must be one statement.
local ao = require "anyorder"

local SCHEMA = [[
    CREATE TABLE orders (id INTEGER PRIMARY KEY, status TEXT);
    CREATE TABLE stock (item TEXT PRIMARY KEY, count INTEGER);
    INSERT INTO orders VALUES (1, 'pending');
    INSERT INTO stock VALUES ('lamp', 5);
]]

local function fulfiller()
    local requests = 0

    ---Waits for the database's reply.
    ---@param sql string one transaction
    ---@return anyorder.Rows
    local function query(sql, ...)
        requests = requests + 1
        ao.sql_send("db", "Query", sql, {...}, requests)
        return ao.wait(requests)
    end
    ao.on("Query", function(rows) ao.wake(rows.tag, rows) end)

    ao.on("Paid", function(payment)
        if ao.option_has("bug", "on") then
            if query("SELECT status FROM orders WHERE id = ?", payment.order)[1].status ~= "pending" then return end
            query("UPDATE orders SET status = 'paid' WHERE id = ?; UPDATE stock SET count = count - 1", payment.order)
        else
            query([[UPDATE orders SET status = 'paid' WHERE id = ? AND status = 'pending';
                    UPDATE stock SET count = count - changes()]], payment.order)
        end
    end)
end

local function stock_falls_once()
    local count = ao.sql_read("db", "SELECT count FROM stock")[1].count
    ao.assert(count == 4, "stock falls once", "%d of 5 lamps are left after one order", count)
end

local function setup()
    ao.add_node("checkout", fulfiller)
    ao.add_node("webhook", fulfiller)
    ao.add_database("db", SCHEMA, {tables = "orders, stock"})
    ao.check {at_end = stock_falls_once}
    ao.command("checkout", "Paid", 0, {order = 1})
    ao.command("webhook", "Paid", ao.ms(200), {order = 1})
end

return {
    name = "check-then-write",
    summary = "two callers that both read \"pending\"",
    options = {{name = "bug", choices = {{name = "on", summary = "status is read, then written in a second call"}}}},
    setup = setup,
}
