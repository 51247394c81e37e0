-- Tests of the virtual screen.
local ao = require "anyorder"

local function client()
    local screen = require "anyorder.screen"
    local events = {}
    screen:load("layout.xml", function(element)
        local given = element.attributes
        return given.id and {name = given.id, shown = not given.hidden, text = element.text}
    end)
    for _, path in ipairs {"Menu", "Menu/Play", "Menu/Quit"} do
        for _, event in ipairs {"show", "hide", "click"} do
            screen:find(path):on(event, function(widget) table.insert(events, event .. " " .. widget.name) end)
        end
    end
    _G.screen, _G.events = screen, events
    ao.fields(function() return {screen = screen:fields(), events = table.concat(events, ", ")} end)
end

local function show_menu(script, shown)
    script:call("C", function() _G.screen:find("Menu"):set {shown = shown} end)
end

local tests = {}

tests["visibility is inherited, and its events cascade"] = function()
    local script = ao.script_open()
    script:expect(ao.state("C").screen, {Menu = {visible = false}})
    show_menu(script, true)
    show_menu(script, true)
    script:expect(ao.state("C").screen.Menu.Play, {visible = true, text = "Play & win", x = 0, y = 0, z = 0, alpha = 1})
    show_menu(script, false)
    script:call("C", function() _G.screen:find("Menu/Quit"):set {shown = true} end)
    script:expect_field("C.events", "show Menu, show Play, hide Menu, hide Play")
end

tests["a click waits until its widget is visible"] = function()
    local script = ao.script_open()
    script:command("C", "Click", {widget = "Menu/Play"})
    script:run_for(ao.seconds(1))
    script:expect_field("C.events", "")
    show_menu(script, true)
    script:finish()
    script:expect_field("C.events", "show Menu, show Play, click Play")
end

tests["an animation finishes once, or never if stopped or removed"] = function()
    local script = ao.script_open()
    show_menu(script, true)
    script:call("C", function()
        local function animate(path, to)
            return _G.screen:find(path):animate {frames = 4, to = to, finish = function(widget)
                _G.screen.play(widget.name)
            end}
        end
        animate("Menu", {x = 100})
        animate("Menu/Quit")
        _G.fading = animate("Menu/Play", {alpha = 0})
    end)
    script:run_for(2 * 62500)
    script:expect_field("C.screen.Menu.x", 50)
    script:call("C", function()
        _G.fading:stop()
        _G.screen:find("Menu/Quit"):remove()
    end)
    script:run_for(ao.seconds(5))
    script:expect_field("C.screen.Menu.x", 100)
    script:expect(ao.state("C").screen.Menu.Play.alpha, 0.5)
    script:expect(script:call("C", function() return _G.screen.sounds end), {Menu = 1})
    script:expect(script:count("C timer ScreenFrame"), 4)
end

tests["a missing widget is an error"] = function()
    local script = ao.script_open()
    script:expect({script:call("C", function()
        return _G.screen:has("Menu/Plya"), pcall(_G.screen.find, _G.screen, "Menu/Plya")
    end)}, {false, false, 'there is no widget "Menu/Plya"; did you mean "Play"?'})
end

return {name = "screen", setup = function() ao.add_node("C", client) end, tests = tests}
