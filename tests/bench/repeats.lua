-- The card table, beside a counter whose check takes twelve duplicates to fail. Copy it into the table's folder.
local ao = require "anyorder"
local model = dofile "model.lua"

local function sender()
    ao.on("Go", function(command) ao.send("counter", "Count", command.number) end)
end

local function counter()
    local seen, repeated = {}, 0
    ao.on("Count", function(number)
        seen[number] = (seen[number] or 0) + 1
        if seen[number] == 2 then repeated = repeated + 1 end
        ao.assert(repeated < 12, "few repeats")
    end)
end

local set_up_table = model.setup
function model.setup()
    set_up_table()
    ao.add_node("sender", sender)
    ao.add_node("counter", counter)
    for number = 1, 20 do ao.command("sender", "Go", ao.ms(100 * number), {number = number}) end
end

return model
