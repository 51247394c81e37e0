#!/usr/bin/env bash
# Declared no-ops do nothing, leave all else alone, and are counted in the output of runs and searches.
# shellcheck source=../lua/lib.sh
source "$ROOT/tests/lua/lib.sh"

cat >game.lua <<'END'
Shop = Module("Shop")
LogInfo("loading")
Logger = Logger or {lines = 0}

function Shop:OnStart()
    local label = require("anyorder.screen"):add {name = "Label"}
    label:SetColor("red")
    label:set {text = GetFps()}
    label:animate {frames = 1}:SetEasing("linear")
    PlaySound("bell"):SetVolume(0.5)
    Analytics.Events.Send("open")
    CreateEffect():Play()
    GetPlayer(1):Notify()
    self:ReportLoad()
    self.label = label
end

function Shop:C2S_Buy()
    LogInfo("bought")
    LogInfo("paid")
end
END
cat >model.lua <<'END'
local ao = require "anyorder"
local boundary = require "anyorder.boundary"
local no_ops = require "anyorder.no_ops"

no_ops.declare {"Log*", "!Logger", "Analytics.Events.*", "Widget:*", "[AS]*:Set[A-Z]*", "Module:*", "Player:*", "Effect:*"}
no_ops.declare({"GetFps"}, 60)
no_ops.declare({"CreateEffect"}, no_ops.class("Effect", {}))

local function server()
    local screen = require "anyorder.screen"
    boundary.load {files = {"game.lua"}, routes = {}, clients = {"C"}, save_us = ao.seconds(100)}
    ao.fields(function() return {screen = screen:fields(), lines = Logger.lines, player = GetPlayer(1)} end)
end

local function setup()
    ao.add_node("S", server)
    ao.add_node("C", function() ao.on("Go", function() ao.send("S", "C2S_Buy", {}) end) end)
    ao.command("C", "Go", ao.ms(1))
    ao.contract {horizon_us = ao.seconds(1), settle_us = ao.seconds(1)}
end

return {name = "shop", setup = setup, tests = {leaves_the_rest = function()
    local script = ao.script_open()
    script:run_for(ao.seconds(1))
    script:expect_field("S.screen.Label.text", 60)
    script:expect(script:count("S timer Frame"), 0)
    script:expect({script:call("S", function()
        Shop.label:remove()
        return Shop.label.parent == nil, Shop.label:is_visible(), _G.Other == nil, LogA == LogA, select("#", LogA())
    end)}, {true, false, true, true, 0})
end}}
END
exits 0 "$anyorder" test model.lua
exits 0 "$anyorder" globals model.lua --json
json_is .missing_methods '[]'

# The call at the top of game.lua counts too, but has no step.
exits 0 "$anyorder" run model.lua
says 'no-ops       Analytics.Events.Send 1, Animation:SetEasing 1, CreateEffect 1, Effect:Play 1,' 'LogInfo 3' \
    'Module:ReportLoad 1' 'Player:Notify 1' 'Sound:SetVolume 1' 'Widget:SetColor 1'
never_says 'no-op LogInfo'
exits 0 "$anyorder" run model.lua --trace --json
says 'LogInfo 3'
json_is '[.results[0].trace[] | select(.kind == "answer")] | length' 0
json_is '[.results[0].trace[] | select(.text // "" | contains("no-op LogInfo")).source] | join(" ")' 'game.lua:19 game.lua:20'

search=(--engine random --seed 1 --runs 50 --json)
exits 0 "$anyorder" fuzz model.lua "${search[@]}" --jobs 2
json_is '[.runs, .no_ops.LogInfo, .no_ops["Widget:SetColor"], (.no_ops | length)] | @csv' 50,150,50,10
says 'LogInfo 150'
exits 0 "$anyorder" sweep model.lua --faults 1 --json
json_is '.runs > 0 and .no_ops.LogInfo == 3 * .runs' true

# A campaign keeps its counts, and not among the tallies that earlier releases read.
exits 0 "$anyorder" fuzz model.lua "${search[@]}" --keep-going --out campaign
exits 0 "$anyorder" fuzz model.lua "${search[@]}" --keep-going --out campaign
json_is .no_ops.LogInfo 300
same "$(jq '[.summary.tallies[] | select(.kind == "no-op")] | length' campaign/campaign.json)" 0
exits 0 "$anyorder" merge model.lua campaign --out merged --json
json_is .no_ops.LogInfo 300

# A name that no pattern fits is still an error, and the failure lists what was called before it.
declared='local no_ops = require "anyorder.no_ops"'
handler_model "$declared; no_ops.declare {'Log*'}; LogIn(); Save()"
exits 1 "$anyorder" run model.lua
says "global 'Save'" 'no-ops       LogIn 1'
exits 1 "$anyorder" fuzz model.lua "${search[@]}"
grep -q 'no-ops  *LogIn 1' findings/*/report.txt || fail "the finding lacks its no-ops"

# What a table has or inherits comes first, and a strict table stays strict.
handler_model "$declared; setmetatable(_G, {__index = function(_, name) error('strict ' .. name) end})
    local shared = {__index = {Inherited = function() return 'inherited' end}}
    Engine, Plain = setmetatable({Own = function() return 'own' end}, shared), setmetatable({}, shared)
    no_ops.declare {'Log*', 'Engine.*'}; LogIn(); Engine:Draw()
    print(Engine.Own(), Engine.Inherited(), Plain.Draw, (select(2, pcall(function() return Save end)):match('strict.*')))"
exits 0 "$anyorder" run model.lua
says 'own inherited nil strict Save' 'Engine.Draw 1, LogIn 1'

while IFS='~' read -r code message; do
    node_model "$declared; $code"
    refused 'model.lua:3' "$message"
done <<'END'
no_ops.declare "Log*"~a list of patterns
no_ops.declare {GetFps = 60}~the key "GetFps"
no_ops.declare {7}~must be text
no_ops.declare {"^Log%a+"}~"^Log%a+" is no pattern
no_ops.declare {"Log[A-Z"}~is no pattern
no_ops.declare {"*.Log"}~is no pattern
no_ops.declare {"Widget:"}~is no pattern
no_ops.declare {"print.*"}~needs print to be a table
T = setmetatable({}, {__metatable = 1}); no_ops.declare {"T.*"}~protected
no_ops.class "Effect"~a table of methods
no_ops.class("B", no_ops.class("A", {}))~already has no-ops as "A"
no_ops.record()~needs a name
END
