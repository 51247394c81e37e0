-- Tests of the example boundary.
-- luacheck: read globals Probe GetPlayer NewSerial HttpPost
local ao = require "anyorder"
local boundary = require "anyorder.boundary"

local function setup()
    for _, name in ipairs {"GS", "MC", "C1", "C2"} do
        ao.add_node(name, function()
            boundary.load {files = {"business.lua"}, routes = {S = "GS", MatchCenter = "MC"},
                clients = {[7] = "C1", [8] = "C2"}, save_us = name == "GS" and ao.seconds(5) or nil}
            ao.fields(Probe)
        end)
    end
    ao.add_node("web", function() boundary.serve(function(path, body) return path .. body end) end)
    ao.contract {allow = "everything", horizon_us = ao.seconds(60)}
end

local tests = {}

tests["calls go by their prefix"] = function()
    local script = ao.script_open()
    script:call("C2", function() Probe:CallServer("C2S_Ask", nil, "second") end)
    script:call("GS", function()
        Probe:CallCenter("Scene2MatchCenter_Ask", 1)
        Probe:BroadcastClients({7, 8}, "S2C_Tell", "all")
    end)
    script:run_for(ao.seconds(1))
    script:expect({ao.state("GS").notes, ao.state("MC").notes, ao.state("C1").notes, ao.state("C2").notes},
        {{{8, nil, "second"}}, {{1}}, {{"all"}}, {{"all"}}})
    script:expect_field("MC.frames", 16)
end

tests["a room's timers are cleared together"] = function()
    local script = ao.script_open()
    script:call("MC", function()
        local function add(room) return Probe:AddTimer(room, 0.5, function() Probe:FireEvent("Noted", room) end) end
        for _, room in ipairs {0, 0, 1, 1, 2} do add(room) end
        Probe:RemoveTimer(add(3))
        Probe:ClearRoomTimers(0)
        Probe:ClearRoomTimers(1)
    end)
    script:run_for(ao.seconds(1))
    script:expect(ao.state("MC").notes, {{2}})
end

tests["a crash loses what was not saved, and repeats no serial"] = function()
    local script = ao.script_open()
    local function earn(gold)
        local before = GetPlayer(7).data.gold
        GetPlayer(7).data.gold = gold
        return before, NewSerial()
    end
    script:expect({script:call("GS", earn, 10)}, {nil, "GS-1-1"})
    script:run_for(ao.seconds(6))
    script:call("GS", earn, 20)
    script:crash("GS")
    script:restart("GS")
    script:run_for(1)
    script:expect({script:call("GS", earn, 30)}, {10, "GS-2-1"})
end

tests["an HTTP call is answered once, or times out"] = function()
    local script = ao.script_open()
    script:lag("GS->web HttpRequest", ao.seconds(4))
    script:duplicate("web->GS HttpResponse", 1)
    for _, body in ipairs {"slow", "quick"} do
        script:call("GS", function() HttpPost("http://web/echo/", body, function(got) Probe:Note(body, got) end) end)
    end
    script:run_for(ao.seconds(5))
    script:expect(ao.state("GS").notes, {{"quick", "/echo/quick"}, {"slow"}})
end

return {name = "boundary", setup = setup, tests = tests}
