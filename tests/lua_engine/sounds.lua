-- Tests of the screen's sounds.
local ao = require "anyorder"

local function client()
    local screen = require "anyorder.screen"
    local events = {}
    screen.sound_lengths_us.bell = ao.ms(300)
    _G.screen = screen
    _G.voice = screen.sound("voice", {length_us = ao.ms(500)})
    _G.music = screen.sound("music", {length_us = ao.ms(400), loop = true})
    for _, event in ipairs {"start", "stop", "end"} do
        local function note(sound) table.insert(events, ("%s %s %d"):format(event, sound.name, ao.now() // 1000)) end
        _G.voice:on(event, note)
        _G.music:on(event, note)
    end
    ao.fields(function()
        return {events = table.concat(events, ", "), started = screen.sounds, playing = screen.sounds_playing()}
    end)
end

local function call(script, sound, method)
    return script:call("C", function()
        local result = _G[sound][method](_G[sound])
        return result ~= _G[sound] and result
    end)
end

local tests = {}

tests["a sound ends once, after its length"] = function()
    local script = ao.script_open()
    call(script, "voice", "start")
    script:run_for(ao.ms(499))
    script:expect({call(script, "voice", "is_playing"), call(script, "voice", "position_us")}, {true, ao.ms(499)})
    script:run_for(ao.seconds(5))
    script:expect({call(script, "voice", "is_playing"), call(script, "voice", "position_us")}, {false, 0})
    script:expect_field("C.events", "start voice 0, end voice 500")
end

tests["a stopped sound never ends, and a restarted one ends later"] = function()
    local script = ao.script_open()
    for _, method in ipairs {"start", "stop", "stop", "start", "start"} do
        call(script, "voice", method)
        script:run_for(ao.ms(300))
    end
    script:run_for(ao.seconds(5))
    script:expect_field("C.events", "start voice 0, stop voice 300, start voice 900, start voice 1200, end voice 1700")
    script:expect_field("C.started.voice", 3)
end

tests["a loop plays until it is stopped, with no timer"] = function()
    local script = ao.script_open()
    call(script, "music", "start")
    script:run_for(ao.ms(900))
    script:expect({call(script, "music", "position_us"), ao.state("C").playing}, {ao.ms(100), {music = 1}})
    call(script, "music", "stop")
    script:expect_field("C.events", "start music 0, stop music 900")
    script:expect(script:count("C timer ScreenSoundEnd"), 0)
end

tests["sounds of one name overlap, and one with no length is only counted"] = function()
    local script = ao.script_open()
    for _, name in ipairs {"bell", "click", "bell"} do
        script:call("C", function() _G.screen.play(name) end)
        script:run_for(ao.ms(100))
        script:expect(ao.state("C").playing, {bell = 1})
    end
    script:call("C", function() _G.screen.play("bell") end)
    script:expect(ao.state("C").playing, {bell = 2})
    script:run_for(ao.seconds(1))
    script:expect({ao.state("C").playing, ao.state("C").started}, {{}, {bell = 3, click = 1}})
    script:expect(script:count("C timer ScreenSoundEnd"), 3)
end

tests["the listener for the end may start the sound again"] = function()
    local script = ao.script_open()
    script:call("C", function() _G.voice:start():on("end", _G.voice.start) end)
    script:run_for(ao.ms(1100))
    script:expect_field("C.events", "start voice 0, start voice 500, start voice 1000")
    call(script, "voice", "stop")
end

tests["a crash silences all"] = function()
    local script = ao.script_open()
    call(script, "voice", "start")
    script:crash("C")
    script:restart("C")
    script:run_for(ao.seconds(1))
    script:expect({ao.state("C").events, ao.state("C").playing}, {"", {}})
end

local function setup()
    ao.add_node("C", client, {allow = "crash"})
    ao.contract {horizon_us = ao.seconds(10)}
end

return {name = "sounds", setup = setup, tests = tests}
