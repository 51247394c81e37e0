-- skynet's timer thread, which ticks a hundred times a second.
local ao = require "anyorder"
local mail = require "anyorder.skynet.mail"
local services = require "anyorder.skynet.services"

local TICK_US = 10000

local timers = {}

---@type {tick: integer, service: anyorder.skynet.Service, session: integer}[] the last is the next to fire
local pending
local thread, started_us, is_waiting

---@return integer
function timers.since_start_us()
    return mail.is_in_run() and ao.monotonic_clock() - started_us or 0
end

---@return integer
function timers.now()
    return (timers.since_start_us() + timers.fraction_us) // TICK_US
end

function timers.reset()
    pending, thread, is_waiting = {}, mail.add_sender {name = "timer"}, false
    started_us = mail.is_in_run() and ao.monotonic_clock() or 0
    timers.start_seconds = os.time()
    timers.fraction_us = mail.is_in_run() and ao.wall_clock() % 1000000 // TICK_US * TICK_US or 0
end

local function run_thread()
    while pending[1] do
        local timer = pending[#pending]
        if timer.tick <= timers.now() or timer.service.has_ended then
            pending[#pending] = nil
            if not timer.service.has_ended then
                services.post(thread, timer.service, 0, services.RESPONSE, timer.session, "", "wake")
            end
        else
            is_waiting = true
            ao.wait(timers, timer.tick * TICK_US - timers.fraction_us - timers.since_start_us())
            is_waiting = false
        end
    end
end

---Has the thread look at the timers again.
function timers.wake()
    if is_waiting then ao.wake(timers) else coroutine.wrap(run_thread)() end
end

---@param service anyorder.skynet.Service
---@param ticks integer
---@return integer session
function timers.set(service, ticks)
    local session, tick, place = services.new_session(service), timers.now() + ticks, #pending + 1
    if ticks <= 0 then
        services.post(service, service, 0, services.RESPONSE, session, "", "wake")
        return session
    end
    while place > 1 and pending[place - 1].tick <= tick do place = place - 1 end
    table.insert(pending, place, {tick = tick, service = service, session = session})
    if place == #pending and mail.is_in_run() then timers.wake() end
    return session
end

return timers
