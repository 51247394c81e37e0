-- Game server: asks the play server for a seat until it has answered.
Lobby = Module("Lobby")

function Lobby:OnStart()
    for _, playerId in ipairs(GetPlayerIds()) do
        if GetPlayer(playerId).data.joining then self:AskForSeat(playerId) end
    end
end

---@param playerId integer
function Lobby:AskForSeat(playerId)
    self:CallWithResend("seat " .. playerId, "GameServer2PlayServer_Seat", playerId)
end

function Lobby:C2S_Join(playerId)
    GetPlayer(playerId).data.joining = true
    SavePlayers()
    self:AskForSeat(playerId)
end

function Lobby:PlayServer2GameServer_Seated(playerId)
    GetPlayer(playerId).data.joining = nil
    self:StopResend("seat " .. playerId)
end
