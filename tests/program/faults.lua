-- Runs faults.c on a machine that starts with the file a.
local ao = require "anyorder"

local function setup()
    local steps = {}
    for word in ao.option_text("steps"):gmatch("%S+") do steps[#steps + 1] = word end
    ao.add_program("disk", "faults.node", steps, {allow = "crash,power_loss,undelete,disk_errors"})
    ao.add_file("disk", "/data/a", "1")
    if ao.option_text("copy") then ao.add_copy("disk", "/data", ao.option_text("copy")) end
    ao.check {at_end = function() ao.log("%s", table.concat(ao.machine_folder("disk", "/data"), ",")) end}
end

return {name = "faults", setup = setup, options = {{name = "steps", fallback = ""}, {name = "copy"}}}
