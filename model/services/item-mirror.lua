-- Two shops grant items through the primary in item-mirror.c. Its log and the replica's must end the same, with each
-- acknowledged item once.
local ao = require "anyorder"
local socket = require "anyorder.socket"

local SHOPS, GRANTS_EACH = 2, 2

---Repeats the request, each time on a new connection, until it has an answer.
---@param request string
local function ask(request)
    while true do
        local connection = socket.tcp()
        connection:settimeout(1)
        local answer = connection:connect("primary", 7400) and connection:send(request .. "\n") and connection:receive()
        connection:close()
        if answer then return end
        socket.sleep(0.1)
    end
end

local function shop()
    local sales = {granted = 0}
    ao.fields(sales)
    ao.on("Grant", function(command)
        ask("GRANT " .. command.item)
        sales.granted = sales.granted + 1
    end)
end

---@param node string
---@return integer[]
local function items_of(node)
    local log, items = ao.machine_file(node, "/data/items.log") or "", {}
    for at = 1, #log - 3, 4 do items[#items + 1] = string.unpack("i4", log, at) end
    return items
end

local function audit()
    local items = items_of("primary")
    local original, copy = table.concat(items, " "), table.concat(items_of("replica"), " ")
    ao.assert(original == copy, "the logs are the same", "the primary has %s, and the replica %s", original, copy)
    local granted = 0
    for index = 1, SHOPS do granted = granted + ao.state("shop" .. index).granted end
    ao.assert(#items == granted, "each item is granted once", "%d grants left %s", granted, original)
end

local function setup()
    local machine = {allow = "crash,power_loss,reset"}
    ao.add_program("primary", "item-mirror.node", {"primary", ao.option_text("bug")}, machine)
    ao.add_program("replica", "item-mirror.node", {"replica", "primary"}, machine)
    for index = 1, SHOPS do
        ao.add_node("shop" .. index, shop)
        for grant = 1, GRANTS_EACH do
            ao.command("shop" .. index, "Grant", ao.ms(2000 * grant + 1000 * index - 2200), {item = 10 * index + grant})
        end
    end
    ao.name_writes(function(data) return data:match("^%u+") end)
    ao.contract {horizon_us = ao.seconds(5), settle_us = ao.seconds(6), max_delay_us = ao.ms(600),
                 max_outage_us = ao.ms(400), max_crashes = 2}
    ao.check {at_end = audit}
end

return {
    name = "item-mirror",
    summary = "an unmodified primary ships its log of granted items to a replica",
    options = {{name = "bug", choices = {
        {name = "old-greeting-rewinds", summary = "the greeting of an old connection moves the new one's position"},
        {name = "tail-not-synced", summary = "the primary ships what it finds in its log without syncing it"},
    }}},
    setup = setup,
}
