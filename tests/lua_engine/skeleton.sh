#!/usr/bin/env bash
# `anyorder globals` finds methods, goes on past bad files, and writes a skeleton under which business files run.
# shellcheck source=../lua/lib.sh
source "$ROOT/tests/lua/lib.sh"

mkdir game
cat >game/shop.lua <<'END'
Shop = Class("Shop")
local audio, words = Engine.Audio, string.split
local clock = Clock or {}
Trace = Engine.Trace

function Shop:Show() end
function Engine.OnQuit() end

function Shop:Open(widget)
    audio.Play("door")
    Camera:Shake()
    self.effect = CreateEffect()
    self.effect:Attach():Detach()
    local window = OpenWindow()
    window:Show()
    widget:SetColor(Vector(1), Vector.ZERO, MAX_GOLD, ("%d"):format(1))
    for _, each in next, {} do each:Refresh() end
    Engine["end"](Object(), no_ops(), words("a b"), clock.Now(), Trace(), _G.Late())
    if Engine.Absent then return GetName():upper(), _ENV["odd\nname"] end
    self:Show()
end
END
{
    echo 'local _ = {'
    seq -f '"constant %g",' 300
    echo '} function Many(thing) Far.Away(thing:AfterManyConstants(), thing:AMethodWhoseNameIsLongerThanLuaKeepsAsAShortString()) end'
} >$'game/two\nlines %s $Object.lua'
node_model ''
methods=':AMethodWhoseNameIsLongerThanLuaKeepsAsAShortString :AfterManyConstants :Attach :Detach :Refresh :SetColor'
methods+=' Camera.Shake Clock.Now Engine.Audio.Play Engine.Trace Engine.end Far.Away string.split'
exits 1 "$anyorder" globals model.lua skeleton=engine.lua --json
json_is '[.missing_methods[].name] | join(" ")' "$methods"
json_is '.missing_methods[] | select(.name == ":SetColor").place' game/shop.lua:16
json_is .skeleton engine.lua
grep -qx -- '-- MAX_GOLD = nil' engine.lua || fail "the skeleton lacks the value"

# Only values are left to give, and the files run as they are.
exits 1 "$anyorder" globals model.lua --json
json_is '[.missing[].name, .missing_methods[].name] | @json' '["MAX_GOLD","odd\nname"]'
node_model 'local screen = require "anyorder.screen"; require("engine").extend(screen.Widget); dofile "game/shop.lua"
    ao.on_start(function() Shop:Open(screen) end)'
exits 0 "$anyorder" run model.lua
says 'Camera.Shake 1' 'Class 1' 'Clock.Now 1' 'Engine.Audio.Play 1' 'Engine.Trace 1' 'Engine.end 1' 'Late 1' 'Object 1' \
    'Object:Detach 1' 'Object:SetColor 1' 'Object:Show 1' 'Vector 1' 'no_ops 1' 'string.split 1'

cp engine.lua filled
exits 2 "$anyorder" globals model.lua skeleton=engine.lua
says 'it is there already'
cmp engine.lua filled || fail "the skeleton was replaced"
exits 2 "$anyorder" globals model.lua skeleton=absent/engine.lua
says 'cannot write the skeleton absent/engine.lua'
exits 2 "$anyorder" globals model.lua skeleton=
says 'name one file'

# The way that a file was saved makes no difference.
rm engine.lua
node_model ''
sed -i -e 's/$/\r/' -e 's/    /\t/' -e '1s/^/\xef\xbb\xbf/' game/shop.lua
exits 1 "$anyorder" globals model.lua skeleton=engine.lua
cmp engine.lua filled || fail "the skeleton differs"

# Declared no-ops are not missing, but a table is none. Methods alone do not fail.
rm -r engine.lua game/*
echo 'LogInfo(LogLevel.HIGH); Stats.Send(); (...):SetColor(); (...):Hide()' >game/log.lua
node_model '' '' 'summary = require("anyorder.no_ops").declare {"Log*", "Stats.*", "Widget:Set*"}'
exits 1 "$anyorder" globals model.lua --json
json_is '[.missing[].name, .missing_methods[].name] | join(" ")' 'LogLevel :Hide'
echo 'LogLevel = LogLevel or {}; function LogLevel.Get() return LogLevel.Get(), LogLevel.Set() end' >game/levels.lua
exits 0 "$anyorder" globals model.lua
says :Hide LogLevel.Set
never_says LogLevel.Get
exits 0 "$anyorder" globals "$ROOT/model/lua-table/model.lua" --json
json_is .missing_methods '[]'

# Each bad file is reported, the rest are scanned, and the result is no pass.
printf '\nif then' >game/a.lua
echo 'x = = 1' >game/m.lua
ln -s nowhere game/n.lua
exits 2 "$anyorder" globals model.lua
says 'game/a.lua:2:' 'game/m.lua:1:' 'cannot read game/n.lua' 'never defined: 0'
echo 'GetGuild()' >game/z.lua
exits 2 "$anyorder" globals model.lua game game/a.lua skeleton=engine.lua --json
json_is '[.verdict, .not_scanned[], .missing[].name] | join(" ")' 'error game/a.lua game/m.lua game/n.lua GetGuild'
grep -q 'could not be scanned: game/m.lua' engine.lua || fail "the skeleton does not say what it left out"
