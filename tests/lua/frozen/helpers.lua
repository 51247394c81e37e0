-- A library file of the frozen model.
local ao = require "anyorder"
ao.library()

return function(condition)
    if not condition then ao.mistake("%s", "the frozen model is broken") end
end
