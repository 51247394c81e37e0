-- Two copies of the program in payout.c talk to each other. The model only reads the bank's file.
local ao = require "anyorder"

local function setup()
    local mend = ao.option_int("fixed") == 1 and "fixed" or nil
    ao.add_program("bank", "payout.node", {"bank", "tcp://0.0.0.0:7600", mend}, {allow = "reset"})
    ao.add_program("game", "payout.node", {"game", "tcp://bank:7600"})
    ao.check {at_end = function()
        local paid = ao.machine_file("bank", "/data/paid")
        ao.assert(paid == "ab", "each-once", "the bank has paid %s", paid)
    end}
end

return {
    name = "payout",
    summary = "an unmodified nng client repeats a payout",
    setup = setup,
    options = {{name = "fixed", summary = "1 mends the bug", fallback = "0"}},
}
