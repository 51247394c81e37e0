-- The order of messages in a process.
--
-- A service's mailbox is first in, first out, and its thread can be held up anywhere. That allows the same orders as
-- this: all that a sender does to others waits in its outbox, and only the first of that is under way, as a message
-- from the node to itself. So a lag or a hold of that message can give any order that skynet can, and no other.
local ao = require "anyorder"
local private = require "anyorder.private"

---@class anyorder.skynet.Sender a service, the timer thread or the socket thread
---@field name string
---@field number integer
---@field first anyorder.skynet.Mail?
---@field last anyorder.skynet.Mail?
---@field is_busy boolean? its first mail is under way

---@class anyorder.skynet.Mail
---@field act fun(mail: anyorder.skynet.Mail, sender: anyorder.skynet.Sender)
---@field label string? the type of its message; without one it acts as soon as it is first
---@field describe (fun(mail: anyorder.skynet.Mail): string?)? for the trace
---@field next anyorder.skynet.Mail?

local MOST_SENDERS = 10000

local mail = {}

---@type anyorder.skynet.Sender[]
local senders
-- Until a run has begun: the senders whose mail is under way, in order, and the first that has not arrived.
---@type anyorder.skynet.Sender[]?, integer
local under_way, next_to_arrive
-- What was under way before a crash must be told from what is now.
local start_number = 0
local node

---@param is_in_run boolean
function mail.reset(is_in_run)
    senders, under_way, next_to_arrive = {}, not is_in_run and {} or nil, 1
    node, start_number = ao.self(), is_in_run and ao.last_start().count or 0
end

---@return boolean
function mail.is_in_run()
    return not under_way
end

---@param sender table
---@return anyorder.skynet.Sender
function mail.add_sender(sender)
    if #senders + 1 == MOST_SENDERS then ao.mistake("a process has made more than %d services", MOST_SENDERS) end
    senders[#senders + 1] = sender
    sender.number = #senders
    return sender
end

---@param sender anyorder.skynet.Sender
local function send_first(sender)
    local first, outbox = sender.first, start_number * MOST_SENDERS + sender.number
    ao.send(node, first.label, private.is_tracing() and {outbox = outbox, values = first:describe()} or outbox)
end

---@param sender anyorder.skynet.Sender
local function go_on(sender)
    while sender.first and not sender.is_busy do
        local first = sender.first
        if first.label then
            sender.is_busy = true
            if under_way then under_way[#under_way + 1] = sender else send_first(sender) end
        else
            sender.first, sender.is_busy = first.next, true
            first.act(first, sender)
            sender.is_busy = false
        end
    end
end

---@param sender anyorder.skynet.Sender
---@param added anyorder.skynet.Mail
function mail.post(sender, added)
    if sender.first then sender.last.next = added else sender.first = added end
    sender.last = added
    go_on(sender)
end

---@param sender anyorder.skynet.Sender
local function arrive(sender)
    local first = sender.first
    sender.first, sender.is_busy = first.next, false
    go_on(sender)
    first.act(first, sender)
end

---@param payload integer|{outbox: integer}
function mail.handle(payload)
    local outbox = math.type(payload) and payload or payload.outbox
    if outbox // MOST_SENDERS == start_number then arrive(senders[outbox % MOST_SENDERS]) end
end

---Before a run: lets the oldest mail arrive, and says whether there was any.
---@return boolean
function mail.step()
    local sender = under_way[next_to_arrive]
    if not sender then return false end
    next_to_arrive = next_to_arrive + 1
    arrive(sender)
    return true
end

---Carries on in the run from where the steps have stopped.
function mail.enter_run()
    local waiting = table.move(under_way, next_to_arrive, #under_way, 1, {})
    under_way, start_number = nil, ao.last_start().count
    for _, sender in ipairs(waiting) do send_first(sender) end
end

return mail
