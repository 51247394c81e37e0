-- Play server: one room of high card. Each round deals two cards, and the higher one takes the stake.
Room = Module("Room")

local ROOM_ID, SEATS = 1, 2
local rules = LoadTab("game/config/Rooms.tab", "ID")[ROOM_ID]

Room.seats = {}
Room.state = {version = 0, round = 0, phase = "waiting", cards = {}}

function Room:Publish()
    self.state.version = self.state.version + 1
    self:BroadcastClients(self.seats, "PlayServer2Client_State", self.state)
end

---@param playerId integer
---@return boolean
function Room:IsSeated(playerId)
    return self.seats[1] == playerId or self.seats[2] == playerId
end

function Room:GameServer2PlayServer_Seat(playerId)
    self:CallServer("PlayServer2GameServer_Seated", playerId)
    if self:IsSeated(playerId) or #self.seats == SEATS then return end
    table.insert(self.seats, playerId)
    table.sort(self.seats)
    if #self.seats == SEATS then self:Deal() else self:Publish() end
end

function Room:Client2PlayServer_Pull(playerId)
    if self:IsSeated(playerId) then self:CallClient(playerId, "PlayServer2Client_State", self.state) end
end

function Room:Deal()
    local deck, state = {table.unpack(rules.Deck)}, self.state
    self.hands = {}
    for _, playerId in ipairs(self.seats) do
        self.hands[playerId] = table.remove(deck, math.random(#deck))
    end
    state.round, state.phase, state.cards, state.winner = state.round + 1, "playing", {}, nil
    self:AddTimer(ROOM_ID, rules.TurnSeconds, function() self:Showdown() end)
    self:Publish()
end

function Room:Client2PlayServer_Reveal(playerId, round)
    local state = self.state
    if state.phase ~= "playing" or round ~= state.round or state.cards[playerId] then return end
    state.cards[playerId] = self.hands[playerId]
    if state.cards[self.seats[1]] and state.cards[self.seats[2]] then self:Showdown() else self:Publish() end
end

function Room:Showdown()
    local state, winner, loser = self.state, table.unpack(self.seats)
    if self.hands[loser] > self.hands[winner] then winner, loser = loser, winner end
    state.cards, state.winner = self.hands, winner
    state.phase = state.round < rules.Rounds and "result" or "over"
    self:ClearRoomTimers(ROOM_ID)
    self:Settle(NewSerial(), {[winner] = rules.Stakes[state.round], [loser] = -rules.Stakes[state.round]})
    if state.phase == "result" then self:AddTimer(ROOM_ID, rules.PauseSeconds, function() self:Deal() end) end
    self:Publish()
end

---@param serial string
---@param changes table<integer, integer> gold by player
function Room:Settle(serial, changes)
    self:CallWithResend(serial, "PlayServer2GameServer_Settle", serial, changes)
end

function Room:GameServer2PlayServer_Settled(serial)
    self:StopResend(serial)
end
