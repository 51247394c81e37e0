-- A relay seals the players' moves into numbered frames, which every player plays in order. Each node has one
-- periodic tick, and counts its time-outs in ticks. The relay stores no frames: after a crash it starts a new epoch,
-- and recalls them from the players.
local ao = require "anyorder"

local PLAYERS = {"player1", "player2", "player3"}
local TICK_US = ao.ms(50)
local SEAL_TICKS, RESEND_TICKS, RECALL_TICKS = 2, 2, 3
local MOVES_EACH = 3

---@class Move
---@field player string
---@field number integer counts this player's moves from 1

---@alias Frame Move[]

---@param bug string
---@return boolean
local function planted(bug) return ao.option_has("bug", bug) end

---@param move Move
---@return string
local function name_of(move) return move.player .. "/" .. move.number end

---@param frames Frame[]
---@return table<string, integer> numbers of each player's last move
local function last_moves(frames)
    local numbers = {}
    for _, frame in ipairs(frames) do
        for _, move in ipairs(frame) do numbers[move.player] = move.number end
    end
    return numbers
end

local function relay()
    local epoch, ticks, open_ticks = 0, 0, 0
    local frames = {} ---@type Frame[]
    local waiting = {} ---@type table<string, Move>
    local sealed = {} ---@type table<string, integer>
    local played = {} ---@type table<string, integer>
    local unheard = {} ---@type table<string, true>

    local function seal()
        local frame = {}
        for _, name in ipairs(PLAYERS) do frame[#frame + 1] = waiting[name] end
        open_ticks = #frame > 0 and open_ticks + 1 or 0
        if #frame < #PLAYERS and open_ticks < SEAL_TICKS then return end
        for _, move in ipairs(frame) do sealed[move.player] = move.number end
        frames[#frames + 1], waiting, open_ticks = frame, {}, 0
    end

    local function broadcast()
        for _, name in ipairs(PLAYERS) do
            local after = played[name] or 0
            local news = table.move(frames, after + 1, #frames, 1, {})
            ao.send(name, "Frames", {epoch = epoch, after = after, frames = news})
        end
    end

    ao.on_start(function()
        epoch = (ao.store_get("epoch") or 0) + 1
        ao.store_put("epoch", epoch)
        ao.commit()
        for _, name in ipairs(PLAYERS) do unheard[name] = epoch > 1 or nil end
        ao.timer_set("Tick", TICK_US, {periodic = true})
    end)
    ao.on("Tick", function()
        if not next(unheard) then
            seal()
            broadcast()
        elseif ticks % RECALL_TICKS == 0 then
            for name in pairs(unheard) do ao.send(name, "Recall", {epoch = epoch}) end
        end
        ticks = ticks + 1
    end)
    ao.on("Input", function(input, from)
        if next(unheard) then return end
        played[from] = math.max(played[from] or 0, input.played)
        if input.move and input.move.number == (sealed[from] or 0) + 1 then waiting[from] = input.move end
    end)
    ao.on("History", function(history, from)
        if not unheard[from] or history.epoch ~= epoch and not planted("old-history-counts") then return end
        unheard[from], played[from] = nil, #history.frames
        if #history.frames > #frames then frames, sealed = history.frames, last_moves(history.frames) end
    end)
end

---@param name string
local function player(name)
    local epoch, moves_made, resend_ticks = 0, 0, 0
    local frames = {} ---@type Frame[]
    local unsealed = {} ---@type Move[]
    local game = {moves = 0}
    ao.fields(game)

    ---@param frame Frame
    local function play(frame)
        local names = {}
        for index, move in ipairs(frame) do names[index] = name_of(move) end
        frames[#frames + 1], game.moves = frame, game.moves + #frame
        ao.report("all play the same frames", #frames, table.concat(names, " "))
        for _, move_name in ipairs(names) do
            ao.token_apply("move", move_name)
            if unsealed[1] and name_of(unsealed[1]) == move_name then
                table.remove(unsealed, 1)
                resend_ticks = 0
            end
        end
    end

    ao.on_start(function() ao.timer_set("Tick", TICK_US, {periodic = true}) end)
    ao.on("Press", function()
        moves_made = moves_made + 1
        unsealed[#unsealed + 1] = {player = name, number = moves_made}
        ao.token_issue("move", name_of(unsealed[#unsealed]))
    end)
    ao.on("Tick", function()
        local move = resend_ticks == 0 and unsealed[1] or nil
        resend_ticks = move and RESEND_TICKS or math.max(resend_ticks - 1, 0)
        ao.send("relay", "Input", {played = #frames, move = move})
    end)
    ao.on("Recall", function(recall)
        if recall.epoch < epoch then return end
        -- The history is a promise to take no more frames from an earlier relay.
        if not planted("recall-keeps-epoch") then epoch = recall.epoch end
        ao.send("relay", "History", {epoch = recall.epoch, frames = frames})
    end)
    ao.on("Frames", function(update)
        if update.epoch < epoch then return end
        epoch = update.epoch
        for index, frame in ipairs(update.frames) do
            if update.after + index == #frames + 1 then play(frame) end
        end
    end)
end

local function setup()
    ao.add_node("relay", relay, {allow = "crash"})
    for index, name in ipairs(PLAYERS) do
        ao.add_node(name, player, {allow = "pause"})
        for move = 0, MOVES_EACH - 1 do ao.command(name, "Press", ao.ms(400 * move + 110 * index)) end
    end
    ao.link {allow = "lose,duplicate"}
    ao.contract {horizon_us = ao.seconds(2), settle_us = ao.seconds(2), max_delay_us = ao.ms(400),
                 max_outage_us = ao.ms(500)}
    ao.token_kind("move", {replicas = "player*"})
end

return {
    name = "lockstep",
    summary = "a lockstep relay that recalls its frames from the players after a crash",
    options = {{name = "bug", choices = {
        {name = "old-history-counts", summary = "the relay takes a history that was meant for an earlier epoch"},
        {name = "recall-keeps-epoch", summary = "a player learns of a new epoch from frames alone"},
    }}},
    setup = setup,
}
