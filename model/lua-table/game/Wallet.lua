-- Game server: players' gold, which changes by settlements and by a pack that each player can buy once.
Wallet = Module("Wallet")

local packs = LoadTab("game/config/Packs.tab", "Name")

function Wallet:OnStart()
    for _, playerId in ipairs(GetPlayerIds()) do
        local data = GetPlayer(playerId).data
        data.gold, data.version, data.booked = data.gold or packs.welcome.Gold, data.version or 0, data.booked or {}
        if data.buying then self:Charge(playerId) end
        self:Publish(playerId)
    end
end

---@param playerId integer
function Wallet:Publish(playerId)
    local data = GetPlayer(playerId).data
    self:CallClient(playerId, "S2C_Gold", data.gold, data.version)
end
Wallet.C2S_Login = Wallet.Publish

---Whether this is the first time that the key is seen. It is saved with the gold, so they cannot part.
---@param playerId integer
---@param key string
---@return boolean
function Wallet:Claim(playerId, key)
    local booked = GetPlayer(playerId).data.booked
    if booked[key] then return false end
    booked[key] = true
    return true
end

---@param playerId integer
---@param amount integer
---@param key string
function Wallet:AddGold(playerId, amount, key)
    local data = GetPlayer(playerId).data
    data.gold, data.version, data.lastChange = data.gold + amount, data.version + 1, key
end

function Wallet:PlayServer2GameServer_Settle(serial, changes)
    for playerId, amount in pairs(changes) do
        if self:Claim(playerId, serial) then self:AddGold(playerId, amount, serial) end
    end
    self:Confirm(serial)
    for playerId in pairs(changes) do self:Publish(playerId) end
end

---@param serial string
function Wallet:Confirm(serial)
    SavePlayers()
    self:CallServer("GameServer2PlayServer_Settled", serial)
end

function Wallet:C2S_Buy(playerId)
    local data = GetPlayer(playerId).data
    if data.booked.starter then return end
    data.buying = true
    SavePlayers()
    self:Charge(playerId)
end

---@param playerId integer
function Wallet:Charge(playerId)
    HttpPost("https://pay/charge", {order = "starter-" .. playerId, price = packs.starter.Prices.CNY}, function(reply)
        if reply then self:Deliver(playerId) else self:Charge(playerId) end
    end)
end

---@param playerId integer
function Wallet:Deliver(playerId)
    if not self:Claim(playerId, "starter") then return end
    GetPlayer(playerId).data.buying = nil
    self:AddGold(playerId, packs.starter.Gold, "starter")
    SavePlayers()
    self:Publish(playerId)
end
