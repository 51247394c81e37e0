-- Makes a function that runs the work that it is given one at a time, even if that waits.
local skynet = require "skynet"

---@return fun(work: function, ...): ...
return function()
    local threads = {}
    local function pass_on(...)
        table.remove(threads, 1)
        if threads[1] then skynet.wakeup(threads[1]) end
        return ...
    end
    return function(work, ...)
        threads[#threads + 1] = coroutine.running()
        if threads[2] then skynet.wait() end
        return pass_on(work(...))
    end
end
