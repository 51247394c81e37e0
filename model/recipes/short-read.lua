-- A stream may hand over any part of what was written. A reader must keep the rest of a record for the next read.
local ao = require "anyorder"

local function sender()
    ao.on("Write", function(command)
        local size = #command.bytes - ao.choose("bytes held back", #command.bytes)
        ao.send("reader", "Bytes", command.bytes:sub(1, size))
        if size < #command.bytes then ao.send("reader", "Bytes", command.bytes:sub(size + 1)) end
    end)
end

local function reader()
    local account, pending = {credited = 0}, ""
    ao.fields(account)
    ao.on("Bytes", function(bytes)
        local text = pending .. bytes
        for amount in text:gmatch("(%d+);") do account.credited = account.credited + tonumber(amount) end
        pending = ao.option_has("bug", "on") and "" or text:match("%d*$")
    end)
end

local function setup()
    ao.add_node("sender", sender)
    ao.add_node("reader", reader)
    ao.link {from = "sender", to = "reader", ordered = true}
    ao.command("sender", "Write", 0, {bytes = "250;75;"})
end

return {
    name = "short-read",
    summary = "a stream splits a record in two",
    options = {{name = "bug", choices = {{name = "on", summary = "each read is taken for whole records"}}}},
    setup = setup,
}
