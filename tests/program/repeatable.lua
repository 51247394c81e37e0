-- Its digest is all that two copies of repeatable.c have said.
local ao = require "anyorder"
local socket = require "anyorder.socket"

local function listener()
    local heard = {}
    ao.fields(heard)
    ao.on_start(function()
        local own = socket.bind("*", 80)
        while true do
            coroutine.wrap(function(link)
                for line in function() return link:receive() end do heard[#heard + 1] = line end
            end)(own:accept())
        end
    end)
end

local function setup()
    ao.add_node("listener", listener)
    for _, name in ipairs {"one", "two"} do
        ao.add_program(name, "repeatable.node", {}, {allow = "crash,power_loss"})
    end
end

return {name = "repeatable", setup = setup}
