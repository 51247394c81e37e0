-- Takes connections. The first line of one is "login NAME", and the others go to that player's agent.
local skynet = require "skynet"
local queue = require "skynet.queue"
local socket = require "skynet.socket"

---@type table<string, integer>
local agents = {}
local one_at_a_time = queue()

---@param name string
---@return integer
local function agent_of(name)
    if not agents[name] then agents[name] = skynet.newservice("agent", name) end
    return agents[name]
end

---@param id integer
local function serve(id)
    socket.start(id)
    local name = (socket.readline(id) or ""):match("^login (%a+)$")
    local agent = name and (skynet.getenv("bug") == "two-agents" and agent_of(name) or one_at_a_time(agent_of, name))
    local answer = agent and "welcome"
    while answer do
        socket.write(id, answer .. "\n")
        local request = socket.readline(id)
        answer = request and skynet.call(agent, "lua", request)
    end
    socket.close(id)
end

skynet.start(function()
    socket.start(socket.listen("127.0.0.1", 8888), function(id) skynet.fork(serve, id) end)
end)
