-- Business code that notes what the boundary does to it.
-- luacheck: globals Probe, read globals Module, no self
Probe = Module("Probe")
Probe.notes, Probe.frames = {}, 0

function Probe:Note(...) table.insert(self.notes, {...}) end
function Probe:OnStart() self:RegisterEvent("Noted", self.Note) end
function Probe:OnFrame(frame) self.frames = frame end

Probe.C2S_Ask, Probe.S2C_Tell, Probe.Scene2MatchCenter_Ask = Probe.Note, Probe.Note, Probe.Note
