-- Seven game servers pay into a vault whose disk may fill or fail; all are the program in coin-vault.c. Once
-- they are done, an auditor asks for the balance.
local ao = require "anyorder"
local socket = require "anyorder.socket"

local GAMES, ROUNDS = 7, 5
local ALL_COINS = GAMES * ROUNDS * (ROUNDS + 1) // 2

---@return integer
local function ask_balance()
    local client = socket.udp()
    client:settimeout(1)
    client:setpeername("vault", 7500)
    while true do
        local answer = client:send("?") and client:receive()
        if answer then return (string.unpack("I4", answer)) end
        socket.sleep(1)
    end
end

local function auditor()
    ao.on("Audit", function()
        local balance = ask_balance()
        ao.assert(balance == ALL_COINS, "each award is booked once", "the vault has %d of %d coins", balance, ALL_COINS)
    end)
end

local function setup()
    ao.add_program("vault", "coin-vault.node", {"vault", ao.option_text("bug")},
                   {allow = "crash,disk_errors", on_exit = "restart"})
    for game = 1, GAMES do
        ao.add_program("game" .. game, "coin-vault.node", {"game", "vault", game, ROUNDS}, {allow = "crash"})
    end
    ao.add_node("auditor", auditor)
    ao.link {allow = "lose,duplicate"}
    ao.contract {horizon_us = ao.seconds(40), settle_us = ao.seconds(60), max_delay_us = ao.seconds(3),
                 max_outage_us = ao.seconds(5), max_crashes = 2}
    ao.command("auditor", "Audit", ao.AFTER_HEAL + ao.seconds(45))
end

return {
    name = "coin-vault",
    summary = "unmodified game servers pay into a vault with a journal and checkpoints",
    options = {{name = "bug", choices = {
        {name = "draft-not-emptied", summary = "a checkpoint is appended to a draft that was left behind"},
        {name = "half-record-stays", summary = "a write that fills the disk is not taken back"},
    }}},
    setup = setup,
}
