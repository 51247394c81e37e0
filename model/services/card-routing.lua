-- A checkout takes card payments through two acquirers. It authorizes with one and then captures. If that one stays
-- silent, it voids the attempt and turns to the other. Every request is repeated after two seconds.
local ao = require "anyorder"

local ACQUIRERS = {"acquirer1", "acquirer2"}
local TIMEOUT_US = ao.seconds(2)
local AUTHORIZE_TRIES = 4
local ORDERS = 3

---@class Order
---@field id integer
---@field amount integer
---@field attempt integer counts from 1, and picks the acquirer
---@field voided integer the attempts up to this one are known to be void
---@field stage "authorizing"|"capturing"|"paid"|"failed"

---@class Request
---@field order integer
---@field attempt integer
---@field amount integer

---@alias Status "held"|"captured"|"voided"|"unknown"

---@param bug string
---@return boolean
local function planted(bug) return ao.option_has("bug", bug) end

---@param request Request
---@return string
local function reference_of(request) return request.order .. "/" .. request.attempt end

---@param verb string
---@param request Request
---@return string key on which the caller waits for the answer
local function answer_key(verb, request)
    return verb .. " " .. (planted("answer-matched-by-order") and request.order or reference_of(request))
end

---@param verb "Authorize"|"Capture"|"Void"
---@param order Order
---@param attempt integer
---@param tries? integer with none, it never gives up
---@return Status?
local function ask(verb, order, attempt, tries)
    local request = {order = order.id, attempt = attempt, amount = order.amount}
    for _ = 1, tries or math.maxinteger do
        ao.send(ACQUIRERS[(attempt - 1) % #ACQUIRERS + 1], verb, request)
        local status = ao.wait(answer_key(verb, request), TIMEOUT_US)
        if status then return status end
    end
end

---@param order Order
local function save(order)
    ao.store_put(tostring(order.id), order)
    ao.commit()
end

---@param order Order
local function pay(order)
    while order.stage == "authorizing" do
        if ask("Authorize", order, order.attempt, AUTHORIZE_TRIES) == "held" then
            order.stage = "capturing"
        else
            order.attempt = order.attempt + 1
        end
        save(order)
    end
    if order.stage == "capturing" then
        order.stage = ask("Capture", order, order.attempt) == "captured" and "paid" or "failed"
        save(order)
    end
    -- The customer is waiting, so the attempts that were given up are voided last.
    while order.voided < order.attempt - 1 do
        ask("Void", order, order.voided + 1)
        order.voided = order.voided + 1
        save(order)
    end
end

local function checkout()
    ao.on_start(function()
        for id in function(_, key) return ao.store_next(key) end do ao.timer_set("Resume", 0, {payload = id}) end
    end)
    ao.on("Resume", function(id) pay(ao.store_get(id)) end)
    ao.on("Buy", function(purchase)
        if ao.store_get(tostring(purchase.id)) then return end
        local order = {id = purchase.id, amount = purchase.amount, attempt = 1, voided = 0, stage = "authorizing"}
        ao.token_issue("charge", order.id, {amount = order.amount})
        save(order)
        pay(order)
    end)
    ao.on("Answer", function(answer) ao.wake(answer_key(answer.verb, answer.request), answer.status) end)
end

---@param status Status?
---@param verb string
---@return Status?
local function next_status(status, verb)
    if verb == "Authorize" then return status or "held" end
    if verb == "Capture" then return status == "held" and "captured" or status end
    -- A void can overtake its authorization, which must then find it.
    if not status and planted("void-leaves-no-trace") then return nil end
    return status == "captured" and status or "voided"
end

local function acquirer()
    ---@param request Request
    ---@param from string
    ---@param verb string
    local function answer(request, from, verb)
        local before = ao.store_get(reference_of(request))
        local status = next_status(before, verb)
        if status ~= before then
            ao.store_put(reference_of(request), status)
            if status == "captured" then ao.token_apply("charge", request.order, {amount = request.amount}) end
            ao.commit()
        end
        ao.send(from, "Answer", {verb = verb, request = request, status = status or "unknown"})
    end
    for _, verb in ipairs {"Authorize", "Capture", "Void"} do ao.on(verb, answer) end
end

local function no_money_is_held()
    for _, name in ipairs(ACQUIRERS) do
        for reference in function(_, key) return ao.store_next(key, name) end do
            ao.assert(ao.store_get(reference, name) ~= "held", "no money stays held", "%s holds %s", name, reference)
        end
    end
end

local function setup()
    ao.add_node("checkout", checkout)
    for _, name in ipairs(ACQUIRERS) do ao.add_node(name, acquirer) end
    ao.link {allow = "lose", latency_us = ao.ms(80)}
    ao.contract {allow = "crash", horizon_us = ao.seconds(60), settle_us = ao.seconds(60),
                 max_delay_us = ao.seconds(4), max_outage_us = ao.seconds(5)}
    ao.token_kind("charge", {where = "store"})
    ao.check {at_end = no_money_is_held}
    for id = 1, ORDERS do ao.command("checkout", "Buy", ao.seconds(15 * id - 14), {id = id, amount = 499 * id}) end
end

return {
    name = "card-routing",
    summary = "a checkout that turns to a second acquirer when the first is silent",
    options = {{name = "bug", choices = {
        {name = "answer-matched-by-order", summary = "an answer is matched by its order, and not its attempt"},
        {name = "void-leaves-no-trace", summary = "an acquirer forgets a void of something that it has not seen"},
    }}},
    setup = setup,
}
