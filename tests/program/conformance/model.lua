-- Runs one program to its end.
local ao = require "anyorder"

local function setup()
    ao.add_program("machine", ao.option_text("program"), {}, {may_fork = true})
    ao.contract {settle_us = ao.seconds(30)}
end

return {name = "conformance", setup = setup, options = {{name = "program", summary = "the .node file"}}}
