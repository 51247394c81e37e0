#!/usr/bin/env bash
# `anyorder globals` lists what business files need and the boundary lacks, without running them.
# shellcheck source=../lua/lib.sh
source "$ROOT/tests/lua/lib.sh"

exits 0 "$anyorder" globals "$ROOT/model/lua-table/model.lua"

node_model 'dofile "game/a.lua"' '' 'summary = require "anyorder.boundary" and "" '
mkdir -p game/deep
cat >game/a.lua <<'END'
error("this file must not run")
Shop = Module("Shop")
_G.Shared = Shop.make(1)
local Local = string.format("%d", GetPlayer(1))
function Shop:Buy() return function() return GetGuild(Local), Shared, Other, self.Field end end
_G.print(Engine.Log)
END
{
    echo 'Other = {'
    seq -f '"constant %g",' 300
    echo '} Late = 1 return Late, AfterManyConstants, AGlobalWhoseNameIsLongerThanLuaKeepsAsAShortString'
} >game/deep/B.LUA
exits 1 "$anyorder" globals model.lua --json
json_is '[.missing[] | .name[:10] + " " + .place] | join(", ")' \
    'AGlobalWho game/deep/B.LUA:302, AfterManyC game/deep/B.LUA:302, Engine game/a.lua:6, GetGuild game/a.lua:5'
exits 1 "$anyorder" globals model.lua game/a.lua
says Other
exits 2 "$anyorder" globals model.lua absent
says 'cannot read absent'
