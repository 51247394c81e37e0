-- Client: keeps the newest of what the servers say, and tells the screen.
Client = Module("Client")

Client.goldVersion = -1

function Client:OnStart()
    self:CallServer("C2S_Login")
    self:CallServer("Client2PlayServer_Pull")
end

function Client:S2C_Gold(gold, version)
    if version <= self.goldVersion then return end
    local before = self.gold
    self.gold, self.goldVersion = gold, version
    self:FireEvent("GoldChanged", gold, before)
end

---@param state table
---@return boolean
function Client:IsNews(state)
    return not self.state or state.version > self.state.version
end

function Client:PlayServer2Client_State(state)
    if not self:IsNews(state) then return end
    self.state = state
    self:FireEvent("StateChanged", state)
end
