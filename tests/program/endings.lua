-- Runs endings.c alone.
local ao = require "anyorder"

local function setup()
    ao.add_program("server", ao.option_text("file"), {ao.option_text("way")},
                   {on_exit = ao.option_text("on_exit"), tolerate = ao.option_text("tolerate")})
    if ao.option_text("signal") then ao.command("server", ao.option_text("signal"), ao.ms(5)) end
end

return {
    name = "endings",
    setup = setup,
    options = {{name = "way", fallback = "well"}, {name = "file", fallback = "endings.node"}, {name = "on_exit"},
               {name = "tolerate"}, {name = "signal"}},
}
