#!/usr/bin/env bash
# The page of a history that has no order, in a run where a node restarts.
# shellcheck source=../page/browser.sh
source "$ROOT/tests/page/browser.sh"

cat >model.lua <<'END'
local ao = require "anyorder"
local function server()
    local value
    ao.on("Call", function(call, from)
        value = call.write or value
        ao.send(from, "Reply", {id = call.id, value = value})
        if call.write then ao.restart {after_us = ao.ms(3)} end
    end)
end
local function client()
    ao.on("Go", function(go)
        ao.send("server", "Call", {id = ao.history_begin("h", 1, go.write and "write" or "read", go.write), write = go.write})
    end)
    ao.on("Reply", function(reply) ao.history_end(reply.id, reply.value) end)
end
return {name = "forgetful", setup = function()
    ao.add_node("client", client)
    ao.add_node("server", server)
    ao.history("h", {specification = "register"})
    ao.command("client", "Go", 0, {write = "<b>"})
    ao.command("client", "Go", ao.ms(10))
end}
END
exits 1 "$BIN/anyorder" run model.lua --html page.html
check_page page.html history.js
