-- Scripted tests of the card table. Run them with `anyorder test model.lua`.
local ao = require "anyorder"

local tests = {}

tests["the same screen after a reconnect"] = function()
    local script = ao.script_open()
    script:run_for(ao.seconds(2))
    local before = script:snapshot()
    script:crash("C2")
    script:restart("C2")
    script:run_events("C2 timer ScreenFrame", 8)
    script:expect(script:diff(before, "C2.screen"), "")
    script:finish()
end

tests["a lost settlement is resent with backoff, and booked once"] = function()
    local script = ao.script_open {set = "tab.Rooms.1.Rounds=1;tab.Rooms.1.Stakes=25"}
    script:drop("PS->GS PlayServer2GameServer_Settle", 2)
    script:run_until_field("PS.table.phase", "over")
    script:run_for(ao.ms(1499))
    script:expect(script:count("PS->GS PlayServer2GameServer_Settle"), 2)
    script:run_for(ao.ms(3))
    script:expect_field("GS.gold.2", ao.state("PS").table.winner == 2 and 125 or 75)
    script:finish()
    script:expect(script:count("PS->GS PlayServer2GameServer_Settle"), 3)
end

tests["the higher card takes the stake"] = function()
    local script = ao.script_open()
    script:force_random("PS", "math.random", 0)
    script:force_random("PS", "math.random", 7)
    script:run_until_field("C1.screen.Table.Result.visible", true)
    script:expect(ao.state("C1").table.cards, {2, 10})
    script:expect_field("C1.screen.Table.Result.Winner.text", "Player 2 wins")
    script:expect_field("C1.sounds.fanfare", 1)
    script:run_until_field("C2.screen.Bar.Gold.text", 110)
    script:finish()
end

return tests
