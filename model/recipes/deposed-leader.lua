-- A standby takes over when the leader falls silent, and the log refuses the old leader's writes from then on. But the
-- old leader does not know, and must not answer reads from its own memory. No invariant says so: the history does.
local ao = require "anyorder"

local function log()
    local term, value = 1, nil
    ao.on("Promote", function(_, from)
        term = term + 1
        ao.send(from, "Promoted", {term = term, value = value})
    end)
    ao.on("Append", function(request, from)
        request.is_refused = request.term ~= term
        if request.write and not request.is_refused then value = request.write end
        request.value = value
        ao.send(from, "Appended", request)
    end)
end

local function server(name)
    local term, value = name == "leader" and 1 or nil, nil
    ao.on_start(function()
        if term then return ao.timer_set("Beat", ao.seconds(1), {periodic = true}) end
        ao.timer_set("Silence", ao.seconds(2))
    end)
    ao.on("Beat", function() ao.send("standby", "Heartbeat") end)
    ao.on("Heartbeat", function()
        if ao.timer_cancel {name = "Silence"} > 0 then ao.timer_set("Silence", ao.seconds(2)) end
    end)
    ao.on("Silence", function() ao.send("log", "Promote") end)
    ao.on("Promoted", function(state) term, value = state.term, state.value end)
    ao.on("Request", function(request)
        request.term, request.value = term, value
        if not term then return ao.send("leader", "Request", request) end
        if not request.write and ao.option_has("bug", "on") then return ao.send(request.client, "Reply", request) end
        ao.send("log", "Append", request)
    end)
    ao.on("Appended", function(request)
        if not request.is_refused then value = request.value end
        ao.send(request.client, "Reply", request)
    end)
end

local function client(name)
    ao.on("Call", function(call)
        local id = ao.history_begin("store", "x", call.write and "write" or "read", call.write)
        ao.send(call.server, "Request", {id = id, client = name, write = call.write})
    end)
    ao.on("Reply", function(reply)
        if reply.is_refused then ao.history_refuse(reply.id) else ao.history_end(reply.id, reply.value) end
    end)
end

local function setup()
    ao.add_node("log", log)
    for _, name in ipairs {"leader", "standby"} do ao.add_node(name, server) end
    for _, name in ipairs {"ann", "bob"} do ao.add_node(name, client) end
    ao.link {ordered = true, allow = "lose"}
    ao.contract {horizon_us = ao.seconds(8), settle_us = ao.seconds(1)}
    ao.history("store", {specification = "register"})
    for round = 1, 3 do
        ao.command("ann", "Call", ao.ms(round * 2000 - 500), {server = "standby", write = round})
        ao.command("bob", "Call", ao.ms(round * 2000 + 500), {server = "leader"})
    end
end

return {
    name = "deposed-leader",
    summary = "a leader that has been replaced answers a read",
    options = {{name = "bug", choices = {{name = "on", summary = "a leader reads from its own memory"}}}},
    setup = setup,
}
