-- Tests of the standard library, of copying, and of what nodes keep.
local ao = require "anyorder"

local function node()
    _G.received, _G.count = {}, 0
    ao.on("Keep", function(payload) table.insert(_G.received, payload) end)
    ao.on("Wake", function(key) ao.wake(key, "woken", 2) end)
    if ao.self() ~= "large" then return end
    _G.rows = {}
    for row = 1, 40000 do _G.rows[row] = {value = row} end
end

local function setup()
    for _, name in ipairs {"A", "B", "large"} do ao.add_node(name, node, {allow = "crash"}) end
end

local function gives(expected, action)
    return function()
        local script = ao.script_open()
        script:run_for(ao.ms(2500))
        script:expect({script:call("A", action)}, expected)
    end
end

local tests = {}

tests["pairs and next agree on one order"] = gives({"-1 1 2 10 0.5 a ab b false true old new", true}, function()
    local old, new = {}, function() end
    local names = {[old] = "old", [new] = "new"}
    local all = {b = 1, ab = 1, a = 1, [new] = 1, [true] = 1, [10] = 1, 1, 1, [0.5] = 1, [false] = 1, [old] = 1}
    all[-1] = 1
    local by_pairs, by_next = {}, {}
    for key in pairs(all) do table.insert(by_pairs, names[key] or tostring(key)) end
    for key in next, all do table.insert(by_next, names[key] or tostring(key)) end
    return table.concat(by_pairs, " "), table.concat(by_pairs) == table.concat(by_next)
end)

tests["a walk can clear entries, nest, and start again"] = gives({"ac", 9, "a", "bc", true}, function()
    local all, seen, nested = {a = 1, b = 2, c = 3}, "", 0
    for _ in next, all do
        for _ in next, all do nested = nested + 1 end
    end
    local first, rest = next(all), next(all, "a") .. next(all, "b")
    for key in pairs(all) do seen, all[key], all.b = seen .. key, nil, nil end
    return seen, nested, first, rest, next(all) == nil
end)

tests["__pairs is used"] = gives({"x"}, function()
    local step, subject = pairs(setmetatable({}, {__pairs = function() return next, {x = 1} end}))
    return (step(subject))
end)

tests["sorting is stable"] = gives({true, {1, 2, 3}}, function()
    local rows, is_stable, plain = {}, true, {3, 1, 2}
    for id = 1, 500 do rows[id] = {id = id, rank = id * 7 % 5} end
    table.sort(rows, function(a, b) return a.rank < b.rank end)
    for at = 2, #rows do
        is_stable = is_stable and rows[at - 1].rank * 1000 + rows[at - 1].id < rows[at].rank * 1000 + rows[at].id
    end
    table.sort(plain)
    return is_stable, plain
end)

tests["objects print as numbers"] = gives({"table: 0x00000001", "50% function: 0x00000002 table: 0x00000001 own"},
    function()
        local one, own = {}, setmetatable({}, {__tostring = function() return "own" end})
        return tostring(one), ("%d%% %s %s %s"):format(50, print, one, own)
    end)

tests["time is virtual"] = gives({1704067202, 2.5, "2024-01-01 00:00:02", 86400}, function()
    return os.time(), os.clock(), os.date("%Y-%m-%d %H:%M:%S"), os.time {year = 1970, month = 1, day = 2, hour = 0}
end)

tests["a seed repeats its numbers, within their range"] = gives({true, {[-1] = true, [0] = true, true}}, function()
    local seen = {}
    for _ = 1, 100 do seen[math.random(-1, 1)] = true end
    math.randomseed(7)
    local first = math.random()
    math.randomseed(7)
    return first == math.random() and first < 1, seen
end)

tests["a weak table keeps its entries"] = gives({1}, function()
    local cache = setmetatable({{}}, {__mode = "v"})
    for _ = 1, 20000 do local _ = {} end
    return #cache
end)

tests["a payload is copied, and loses nothing but nil"] = function()
    local script = ao.script_open()
    script:call("A", function()
        local payload = {1, nil, 3, gone = nil, text = 'a"\\\0\n\255', [2.5] = false, ["end"] = {{}}, ["a b"] = 0.1,
            least = math.mininteger, whole = 3.0, huge = -math.huge, nan = 0 / 0, long = {}}
        for at = 1, 100 do payload.long[at], payload.long["k" .. at] = at, at end
        ao.send("B", "Keep", payload)
        payload.text = "changed"
    end)
    script:step()
    script:expect({script:call("B", function()
        local got = _G.received[1]
        return got[2] == nil and got[3], got.text == 'a"\\\0\n\255', got[2.5] == false, #got["end"], got["a b"] == 0.1,
            got.least == math.mininteger and math.type(got.least), math.type(got.whole), got.huge == -math.huge,
            got.nan ~= got.nan, #got.long + got.long.k100
    end)}, {3, true, true, 1, true, "integer", "float", true, true, 200})
end

tests["nodes share nothing, and a crash forgets all but the store"] = function()
    local script = ao.script_open()
    local function read() return {_G.count, _G.rows and _G.rows[39999].value, ao.store_get("kept")} end
    for _, name in ipairs {"A", "large"} do
        script:call(name, function()
            _G.count = _G.count + 1
            if _G.rows then _G.rows[39999].value = 0 end
            ao.store_put("kept", {gold = 5})
            ao.commit()
            ao.store_put("kept", {gold = 6})
        end)
    end
    script:expect(script:call("B", read), {0})
    script:expect(script:call("large", read), {1, 0, {gold = 6}})
    for _, name in ipairs {"A", "large"} do
        script:crash(name)
        script:restart(name)
    end
    script:run_for(1)
    script:expect(script:call("A", read), {0, nil, {gold = 5}})
    script:expect(script:call("large", read), {0, 39999, {gold = 5}})
end

tests["a handler waits for a wake or a timeout"] = function()
    local script = ao.script_open()
    for _, key in ipairs {"answered", "ignored"} do
        script:call("A", function()
            local outcome = {ao.wait(key, ao.ms(50))}
            _G.received[key] = {at = ao.now(), outcome = outcome}
        end)
    end
    script:inject("B", "A", "Wake", "answered")
    script:run_for(ao.seconds(1))
    script:expect(script:call("A", function() return _G.received end),
        {answered = {at = 1000, outcome = {"woken", 2}}, ignored = {at = 50000, outcome = {}}})
    script:expect(script:count("A timer WaitOver"), 1)
end

return {name = "language", setup = setup, tests = tests}
