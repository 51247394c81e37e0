-- The planted bugs. Each replaces one business function with a plausible mistake, on the nodes that have it.
-- luacheck: globals Room Wallet Client Screen, read globals GetPlayer GetWidget SavePlayers, no self

---@class Bug
---@field name string
---@field summary string
---@field module string
---@field plant fun()

---@type Bug[]
return {
    {name = "seat-twice", module = "Room", summary = "a repeated request for a seat takes the other seat too",
        plant = function()
            local seat = Room.GameServer2PlayServer_Seat
            function Room:GameServer2PlayServer_Seat(playerId)
                if #self.seats ~= 1 or self.seats[1] ~= playerId then return seat(self, playerId) end
                table.insert(self.seats, playerId)
                self:Deal()
            end
        end},
    {name = "dedupe-in-memory", module = "Wallet", summary = "settlements that are booked are forgotten in a crash",
        plant = function()
            local claim, seen = Wallet.Claim, {}
            function Wallet:Claim(playerId, key)
                if key == "starter" then return claim(self, playerId, key) end
                local isFirst = not seen[playerId .. key]
                seen[playerId .. key] = true
                return isFirst
            end
        end},
    {name = "ack-before-save", module = "Wallet", summary = "a settlement is confirmed, and left to the periodic save",
        plant = function()
            function Wallet:Confirm(serial)
                self:CallServer("GameServer2PlayServer_Settled", serial)
            end
        end},
    {name = "pack-twice", module = "Wallet", summary = "each answer from the payment service delivers the pack",
        plant = function()
            local deliver = Wallet.Deliver
            function Wallet:Deliver(playerId)
                GetPlayer(playerId).data.booked.starter = nil
                deliver(self, playerId)
            end
        end},
    {name = "stale-state", module = "Client", summary = "the last state to arrive wins, however old it is",
        plant = function()
            function Client:IsNews(state)
                return not self.state or state.version ~= self.state.version
            end
        end},
    {name = "stale-gold-label", module = "Screen", summary = "a slow count-up finishes after a newer one",
        plant = function()
            function Screen:StopCounting() end
        end},
    {name = "lobby-after-reconnect", module = "Screen", summary = "only the first round opens the table",
        plant = function()
            local open = Screen.OpenTable
            function Screen:OpenTable(state)
                if state.round <= 1 then open(self, state) end
            end
        end},
}
