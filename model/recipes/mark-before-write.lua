-- A broker drops repeats by sequence number. It must record a number only once the write has succeeded.
local ao = require "anyorder"

local function producer()
    ao.on("Publish", function(record)
        ao.token_issue("record", record.sequence)
        repeat
            ao.send("broker", "Append", record)
        until ao.wait(record.sequence, ao.ms(200))
    end)
    ao.on("Ack", function(ack) ao.wake(ack.sequence, true) end)
end

local function broker()
    local seen, log = {}, {}
    ao.fields {log = ao.field_set(log)}
    ao.on("Append", function(record, from)
        if not seen[record.sequence] then
            if ao.option_has("bug", "on") then seen[record.sequence] = true end
            if ao.maybe("write-fails") then return end
            log[#log + 1], seen[record.sequence] = record.text, true
            ao.token_apply("record", record.sequence)
        end
        ao.send(from, "Ack", {sequence = record.sequence})
    end)
end

local function setup()
    ao.add_node("producer", producer)
    ao.add_node("broker", broker)
    ao.contract {allow = "lose, duplicate", horizon_us = ao.seconds(2)}
    ao.token_kind("record")
    ao.command("producer", "Publish", 0, {sequence = 1, text = "first"})
    ao.command("producer", "Publish", ao.ms(10), {sequence = 2, text = "second"})
end

return {
    name = "mark-before-write",
    summary = "a retry that is taken for a duplicate",
    options = {{name = "bug", choices = {{name = "on", summary = "the number is recorded before the write"}}}},
    setup = setup,
}
