-- Each scenario tries a part of the core, with the services in the folder services.
local ao = require "anyorder"
local skynet = require "anyorder.skynet"
local socket = require "anyorder.socket"

local function add_process(main, settings)
    settings = settings or {}
    settings.config = {start = main, luaservice = "./services/?.lua;./small_skynet/service/?.lua"}
    settings.environment, settings.boots = {SKYNET = "./small_skynet"}, ao.option_text("boots")
    skynet.add_process("game", "config", settings)
    ao.contract {horizon_us = ao.ms(100), settle_us = ao.seconds(1)}
end

local function with_command(work, settings)
    return function()
        settings = settings or {}
        settings.commands = {Try = work}
        add_process("idle", settings)
        ao.command("game", "Try", 0)
    end
end

local function same(actual, expected)
    ao.assert(actual == expected, "same", "got %s, expected %s", actual, expected)
end

local function try_packing(api, _, globals)
    local values = table.pack(api.unpack(api.pack(nil, true, -1, 0.5, "a\0", {1, nil, 3, x = {y = false}}, nil)))
    same(values.n, 7)
    same(values[3] .. values[4] .. values[5] .. values[6][3] .. tostring(values[6].x.y), "-10.5a\0003false")
    local by_pairs = setmetatable({}, {__pairs = function() return next, {k = api.pack(1)} end})
    same(api.unpack(api.unpack(api.pack(by_pairs)).k), 1)
    local loop = {}
    loop[1] = loop
    same(select(2, pcall(api.pack, loop)), "a table is too deep to be packed")
    same(select(2, pcall(api.pack, {print})), "a function cannot be packed")
    same(pcall(api.unpack, api.pack("long enough"):sub(1, -2)), false)

    local netpack = globals.require "skynet.netpack"
    local stream = netpack.pack("one") .. netpack.pack("two") .. netpack.pack("three")
    local queue, kind = netpack.filter(nil, {1, 7, 1, stream:sub(1, 1)})
    same(kind, nil)
    same(select(2, netpack.filter(queue, {1, 7, 10, stream:sub(2, 11)})), "more")
    same(select(2, netpack.pop(queue)) .. select(2, netpack.pop(queue)), "onetwo")
    same(select(4, netpack.filter(queue, {1, 7, 6, stream:sub(12)})), "three")

    local cluster, large, parts = globals.require "skynet.cluster.core", ("x"):rep(70000), {}
    local first, session, rest = cluster.packrequest("@db", 5, large, #large)
    for _, packet in ipairs {first, table.unpack(rest)} do
        local name, own, bytes, _, has_more = cluster.unpackrequest(string.unpack(">s2", packet))
        same(name .. own .. session .. tostring(has_more), "@db56" .. tostring(#parts < 2))
        cluster.append(parts, bytes)
    end
    same(cluster.concat(parts), large)

    local shared = globals.require "skynet.sharedata.core"
    local root = api.unpack(api.pack(shared.new {1, 2, inner = {deep = true}}))
    same(shared.len(root) .. shared.nextkey(root, 2), "2inner")
    shared.markdirty(root)
    same(shared.isdirty(shared.index(root, "inner")) and shared.index(shared.index(root, "inner"), "deep"), true)
end

local function try_services(api)
    local first, second = api.newservice("echo"), api.newservice("echo")
    same(api.call(first, "lua", "count") .. api.call(first, "lua", "count") .. api.call(second, "lua", "count"), "121")
    same(("").shout, nil)
    same(api.call(first, "lua", "shout", "a"), "A")
    local start = api.now()
    api.sleep(25)
    same(api.now() - start, 25)
    api.send(first, "lua", "exit")
    same(pcall(api.call, first, "lua", "count"), false)
    same(ao.machine_file("game", "/data/last-words"), "finalized")
    same(pcall(api.call, first, "lua", "count"), false)
end

local SCHEMA = [[
-- A dump
/*!40101 SET NAMES utf8 */;
DROP TABLE IF EXISTS `users`;
CREATE TABLE `users` (
  `id` int(11) unsigned NOT NULL AUTO_INCREMENT COMMENT 'it''s; the key',
  `name` varchar(20) CHARACTER SET utf8 NOT NULL DEFAULT '',
  `gold` bigint DEFAULT 0,
  PRIMARY KEY (`id`),
  UNIQUE KEY `by_name` (`name`),
  KEY `by_gold` (`gold`) USING BTREE
) ENGINE=InnoDB AUTO_INCREMENT=1 DEFAULT CHARSET=utf8;
]]

local function try_mysql(_, _, globals)
    local mysql = globals.require "skynet.db.mysql"
    local db = mysql.connect {host = "127.0.0.1", on_connect = function(own) own:query("set charset utf8") end}
    local odd = "O'Neil \\ \"x\" -- NOW();\n"
    same(db:query("insert into users (name) values ('ann')").insert_id, 1)
    same(db:query(("INSERT INTO `users` (`name`) VALUES (%s)"):format(mysql.quote_sql_str(odd))).insert_id, 2)
    same(db:execute(db:prepare("SELECT name FROM users WHERE id = ?"), 2)[1].name, odd)
    same(db:query('insert into users (name) values ("ANN")').errno, 1062)
    same(db:query("insert ignore into users (name) values ('ann')").affected_rows, 0)
    db:query("insert into users (name, gold) values ('ann', 5) on duplicate key update gold = gold + values(gold)")
    local results = db:query("start transaction; select gold from users where id = 1 for update; commit")
    same(results.multiresultset and results[2][1].gold, 5)
    if ao.option_text("sql") then db:query(ao.option_text("sql")) end
end

local scenarios = {
    packing = with_command(try_packing),
    services = with_command(try_services),
    error = with_command(function(api) api.call(api.newservice("echo"), "lua", "fail") end),
    tolerated = with_command(function(api) api.send(api.newservice("echo"), "lua", "fail") end, {tolerate = {"nil"}}),
    missing = with_command(function(api) api.newservice("echo", "no_such_module") end),
    ["in-c"] = with_command(function(_, _, globals) globals.require "skynet.core".command("LAUNCH", "gate 1") end),
    waits = with_command(function(api) if ao.maybe("waits") then api.wait() end end),
}

function scenarios.mysql()
    with_command(try_mysql, {ports = {[3306] = "db"}})()
    skynet.add_mysql("db", SCHEMA)
end

-- The outcome is the order in which `last` gets three messages.
function scenarios.orders()
    local heard = ""
    with_command(function(api)
        local middle, last = api.newservice("echo"), api.newservice("echo")
        api.send(last, "lua", "note", "1")
        api.send(middle, "lua", "pass", last, "2")
        api.send(last, "lua", "note", "3")
    end, {on_message = function(_, _, command, mark)
        heard = heard .. (command == "note" and mark or "")
        if #heard == 3 then ao.outcome(heard) end
    end})()
end

-- The service `counter` counts its boots in a file, and tells whoever connects.
function scenarios.crashes()
    add_process("counter", {allow = "crash"})
    ao.add_node("client", function()
        ao.on("Ask", function() ao.log("heard %s", (socket.connect("game", 80):receive())) end)
    end)
    ao.command("client", "Ask", ao.ms(500))
end

local list = {}
for name, setup in pairs(scenarios) do list[#list + 1] = {name = name, setup = setup} end
return {name = "core", scenarios = list, options = {{name = "boots"}, {name = "sql"}}}
