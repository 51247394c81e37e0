-- A worker pulls jobs over one connection, and replaces it only when it is closed. If the queue's machine loses power
-- while the worker waits for an answer, no close ever comes. Mended: a timeout or keepalive replaces it.
local ao = require "anyorder"
local socket = require "anyorder.socket"

local function queue()
    ao.on("Add", function(job)
        ao.store_put(tostring(job.id), true)
        ao.commit()
        ao.token_issue("job", job.id)
    end)
    local function serve(link)
        for done in function() return link:receive() end do
            ao.store_put(done, nil)
            if not ao.store_next() then socket.sleep(1) end
            link:send((ao.store_next() or "none") .. "\n")
        end
    end
    ao.on_start(function()
        local listener = socket.bind("*", 80)
        while true do coroutine.wrap(serve)(listener:accept()) end
    end)
end

local function worker()
    local mend, done = ao.option_text("fixed"), 0
    local function pull_on(link)
        link:setoption("keepalive", mend == "keepalive")
        link:setoption("tcp-keepidle", 3)
        link:settimeout(3)
        while done < 2 and link:send(done .. "\n") do
            local job, failure
            repeat job, failure = link:receive() until failure ~= "timeout" or mend == "1"
            if not job then break end
            if tonumber(job) and tonumber(job) > done then
                done = tonumber(job)
                ao.token_apply("job", done)
            end
        end
        link:close()
    end
    ao.on_start(function()
        while done < 2 do
            local link = socket.connect("queue", 80)
            if link then pull_on(link) end
            socket.sleep(0.1)
        end
    end)
end

local function setup()
    ao.add_node("queue", queue, {allow = ao.option_text("allow")})
    ao.add_node("worker", worker)
    ao.contract {settle_us = ao.seconds(15)}
    ao.token_kind("job")
    ao.command("queue", "Add", ao.seconds(1), {id = 1})
    ao.command("queue", "Add", ao.seconds(5), {id = 2})
end

return {name = "half-open", setup = setup, options = {{name = "fixed"}, {name = "allow", fallback = "power_loss"}}}
