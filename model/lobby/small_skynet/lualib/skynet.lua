-- Calls, replies and timers, with a coroutine for each message.
local core = require "skynet.core"

local REPLY, ERROR, STARTED, LUA = 1, 7, 9, 10

local skynet = {error = core.error, now = core.now, pack = core.pack, unpack = core.unpack}

---@type table<integer, thread> by the session that it waits for
local waiting = {}
---@type table<thread, {session: integer, source: integer}> the request that it has yet to answer
local requests = {}
---@type thread[]
local runnable = {}
---@type table<integer, function> by the type of message
local handlers = {}
---@type {session: integer, source: integer}? of the service that waits for this one to start
local starter
local has_started = false

---@param thread thread
local function resume(thread, ...)
    local went_well, failure = coroutine.resume(thread, ...)
    if not went_well then error(failure, 0) end
end

---@param request {session: integer, source: integer}?
---@param kind integer
local function answer(request, kind, ...)
    if request and request.session ~= 0 then core.send(request.source, kind, request.session, core.pack(...)) end
end

---@param session integer?
---@return any ...
local function wait_for(session)
    waiting[session or error("there is no such service", 3)] = coroutine.running()
    local kind, message = coroutine.yield()
    if kind == ERROR then error("call failed", 3) end
    return core.unpack(message)
end

---@param kind integer
---@param message any
---@param size integer
---@param session integer
---@param source integer
function skynet.dispatch_message(kind, message, size, session, source)
    if kind == REPLY or kind == ERROR then
        local thread = waiting[session]
        waiting[session] = nil
        if thread then resume(thread, kind, message) end
    elseif kind == STARTED then
        starter = {session = session, source = source}
        if has_started then answer(starter, REPLY) end
    else
        local thread = coroutine.create(handlers[kind])
        requests[thread] = {session = session, source = source}
        resume(thread, session, source, message, size)
    end
    while runnable[1] do resume(table.remove(runnable, 1)) end
end

---@param kind integer
---@param handler fun(session: integer, source: integer, message: any, size: integer)
function skynet.handle(kind, handler)
    handlers[kind] = handler
end

---@param handler fun(session: integer, source: integer, ...)
function skynet.dispatch(_, handler)
    skynet.handle(LUA, function(session, source, message) handler(session, source, core.unpack(message)) end)
end

---@param address integer|string
function skynet.send(address, _, ...)
    core.send(address, LUA, 0, core.pack(...))
end

---@param address integer|string
---@return any ...
function skynet.call(address, _, ...)
    return wait_for(core.send(address, LUA, nil, core.pack(...)))
end

function skynet.retpack(...)
    answer(requests[coroutine.running()], REPLY, ...)
    requests[coroutine.running()] = nil
end

---@param work function
function skynet.fork(work, ...)
    local arguments = table.pack(...)
    skynet.wakeup(coroutine.create(function() work(table.unpack(arguments, 1, arguments.n)) end))
end

skynet.wait = coroutine.yield

---@param thread thread
function skynet.wakeup(thread)
    runnable[#runnable + 1] = thread
end

---@param ticks integer
---@param work function
function skynet.timeout(ticks, work)
    waiting[core.intcommand("TIMEOUT", ticks)] = coroutine.create(function() work() end)
end

---@param ticks integer
function skynet.sleep(ticks)
    wait_for(core.intcommand("TIMEOUT", ticks))
end

---@param work function
function skynet.start(work)
    core.callback(skynet.dispatch_message)
    skynet.timeout(0, function()
        work()
        has_started = true
        answer(starter, REPLY)
    end)
end

---@return integer address
function skynet.newservice(...)
    local address = tonumber(core.command("LAUNCH", "snlua " .. table.concat({...}, " ")):sub(2), 16)
    wait_for(core.send(address, STARTED, nil, ""))
    return address
end

function skynet.exit()
    answer(starter, REPLY)
    core.command("EXIT")
    coroutine.yield()
end

---@param key string
---@return string?
function skynet.getenv(key)
    return (core.command("GETENV", key))
end

---@param name string
function skynet.register(name)
    core.command("REG", name)
end

return skynet
