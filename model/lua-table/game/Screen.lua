-- Client: draws the gold and the table, and turns clicks into requests.
Screen = Module("Screen")

local POPUP_FRAMES, GOLD_PER_FRAME = 8, 50

LoadLayout("game/ui/Main.xml")

function Screen:OnStart()
    self:RegisterEvent("GoldChanged", self.DrawGold)
    self:RegisterEvent("StateChanged", self.DrawTable)
    GetWidget("Lobby/Join"):on("click", function() self:CallServer("C2S_Join") end)
    GetWidget("Bar/Buy"):on("click", function() self:CallServer("C2S_Buy") end)
    GetWidget("Table/Reveal"):on("click", function()
        self:CallServer("Client2PlayServer_Reveal", Client.state.round)
    end)
    GetWidget("Table/Result"):on("show", function() PlaySound("fanfare") end)
end

function Screen:StopCounting()
    if self.counting then self.counting:stop() end
end

---The label counts up for longer, the more gold there is to count.
---@param gold integer
---@param before? integer
function Screen:DrawGold(gold, before)
    self:StopCounting()
    self.counting = GetWidget("Bar/Gold"):animate {
        frames = 1 + math.abs(gold - (before or gold)) // GOLD_PER_FRAME,
        finish = function(label) label:set {text = gold} end,
    }
end

---@param _ table the state
function Screen:OpenTable(_)
    GetWidget("Lobby"):set {shown = false}
    GetWidget("Table"):set {shown = true}
end

---@param state table
function Screen:DrawTable(state)
    self:OpenTable(state)
    GetWidget("Table/Round"):set {text = state.round}
    for seat = 1, 2 do
        GetWidget("Table/Card" .. seat):set {text = state.cards[seat] or "?"}
    end
    if state.winner then self:PopResult(state) end
end

---@param state table
function Screen:PopResult(state)
    local popup = GetWidget("Table/Result")
    if self.fading then self.fading:stop() end
    popup:find("Winner"):set {text = "Player " .. state.winner .. " wins"}
    popup:set {shown = true, alpha = 1}
    self.fading = popup:animate {
        frames = POPUP_FRAMES,
        to = {alpha = 0},
        finish = function() popup:set {shown = false} end,
    }
end
