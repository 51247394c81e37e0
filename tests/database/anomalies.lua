-- Each scenario is two clients whose transactions do not overlap unless the search makes them, and a check that only
-- one anomaly breaks. A transaction is tried again after a failure to serialize or a deadlock.
local ao = require "anyorder"

local SCHEMA = [[
    CREATE TABLE t (id INTEGER PRIMARY KEY, v INTEGER);
    CREATE TABLE seen (id INTEGER PRIMARY KEY);
    INSERT INTO t VALUES (1, 10), (2, 10);
]]

local function query(sql, ...)
    ao.sql_send("db", "Query", sql, {...}, 0, "main")
    local rows = ao.wait("reply")
    if rows.error then error(rows) end
    return rows
end

local function value(sql, ...) return query(sql, ...)[1].v end

local function committed(sql) return ao.sql_read("db", sql)[1].v end

local function move(from, to)
    query("UPDATE t SET v = v - 5 WHERE id = ?", from)
    query("UPDATE t SET v = v + 5 WHERE id = ?", to)
end

local function require_that(condition) ao.assert(condition, "no anomaly", "the anomaly has appeared") end

-- `first` and `second` are the transactions, and `holds` says whether the end is right.
local ANOMALIES = {
    ["dirty-write"] = {
        first = function(me) for id = 1, 2 do query("UPDATE t SET v = ? WHERE id = ?", me, id) end end,
        holds = function() return committed("SELECT count(DISTINCT v) AS v FROM t") == 1 end,
    },
    ["dirty-read"] = {
        first = function() move(1, 2) end,
        second = function() require_that(value("SELECT sum(v) AS v FROM t") == 20) end,
    },
    ["read-skew"] = {
        first = function()
            require_that(value("SELECT v FROM t WHERE id = 1") + value("SELECT v FROM t WHERE id = 2") == 20)
        end,
        second = function() move(1, 2) end,
    },
    phantom = {
        first = function() require_that(#query("SELECT id FROM t") == #query("SELECT id FROM t")) end,
        second = function() query("INSERT INTO t (v) VALUES (0)") end,
    },
    ["lost-update"] = {
        first = function() query("UPDATE t SET v = ? WHERE id = 1", value("SELECT v FROM t WHERE id = 1") + 1) end,
        holds = function() return committed("SELECT v FROM t WHERE id = 1") == 12 end,
    },
    ["write-skew"] = {
        first = function(me)
            if value("SELECT sum(v) AS v FROM t") == 20 then query("UPDATE t SET v = 0 WHERE id = ?", me) end
        end,
        holds = function() return committed("SELECT sum(v) AS v FROM t") == 10 end,
    },
    ["double-insert"] = {
        first = function()
            if #query("SELECT id FROM t WHERE v = 7") == 0 then query("INSERT INTO t (v) VALUES (7)") end
        end,
        holds = function() return committed("SELECT count(*) AS v FROM t") == 3 end,
    },
    ["ids-out-of-order"] = {
        first = function() query("INSERT INTO seen DEFAULT VALUES") end,
        always = function() return committed("SELECT count(*) = coalesce(max(id), 0) AS v FROM seen") == 1 end,
    },
    deadlock = {
        first = function(me) move(me, 3 - me) end,
        fails_at = "40P01",
    },
}

local function client(anomaly, me)
    ao.on("Query", function(rows) ao.wake("reply", rows) end)
    ao.on("Go", function()
        repeat
            local is_done, failure = pcall(function()
                query("BEGIN");
                (me == 2 and anomaly.second or anomaly.first)(me)
                query("COMMIT")
            end)
            if not is_done then
                require_that(failure.sqlstate ~= anomaly.fails_at)
                assert(failure.sqlstate == "40001" or failure.sqlstate == "40P01", failure.error)
                query("ROLLBACK")
            end
        until is_done
    end)
end

local function scenario(name, anomaly)
    local function setup()
        ao.add_database("db", SCHEMA, {isolation = ao.option_text("isolation")})
        for me = 1, 2 do
            ao.add_node("client" .. me, function() client(anomaly, me) end)
            ao.command("client" .. me, "Go", ao.ms(200) * (me - 1))
        end
        if anomaly.holds then ao.check {at_end = function() require_that(anomaly.holds()) end} end
        if anomaly.always then ao.check {after_step = function() require_that(anomaly.always()) end} end
    end
    return {name = name, setup = setup}
end

local scenarios = {}
for name, anomaly in pairs(ANOMALIES) do scenarios[#scenarios + 1] = scenario(name, anomaly) end

return {name = "anomalies", options = {{name = "isolation"}}, scenarios = scenarios}
