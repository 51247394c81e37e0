-- Prints the same under Lua itself, in an empty folder, as in a node.
local function try(print)
    local function show(...)
        local all = table.pack(...)
        for at = 1, all.n do all[at] = io.type(all[at]) or tostring(all[at]):gsub("%c", "/") end
        print(table.concat(all, " | "))
    end
    local function content(path)
        local file = assert(io.open(path, "rb"))
        return file:read("a"), file:close()
    end
    show(io.open("none"))
    show(io.open("none/a", "w"))
    show((pcall(io.open, "a", "q")))
    local file = io.open("a", "w")
    show(file:write("one\n", 2, " 0x1F -3.5e1x\r\n\nlast"), content("a"))
    show(file:read())
    show(file:seek(), file:close(), file, (pcall(file.write, file, "x")))
    file = io.open("a")
    show(file:write("x"))
    show(file:read("L", "n", "n", "*n"))
    show(file:read("n", "l"))
    show(file:read(), file:read("*l"), file:read(2), file:read(0))
    show(file:seek("cur", -1), file:read(99), file:read(0), file:read("a"), file:read())
    show(file:seek("set", -1))
    for line, more in io.lines("a", 1, "l") do show(line, more) end
    show((pcall(io.lines, "none")))
    file = io.open("a", "r+")
    show(file:read(1), file:seek(), file:write("NE"), file:seek("end"), file:close(), content("a"))
    file = io.open("b", "a+")
    show(file:setvbuf("line"), file:write("x\ny"), content("b"))
    show(file:setvbuf("no"), file:write("z"), file:seek("set"), file:read("a"))
    io.open("large", "w"):write(("ab\n"):rep(5000)):close()
    local count = 0
    for _ in io.lines("large") do count = count + 1 end
    show(count, #content("large"))
    show(os.rename("a", "c"), os.remove("b"), os.remove("b"))
    show(os.rename("a", "c"))
    io.open("dropped", "w"):write("kept")
    collectgarbage()
    show(content("dropped"))

    local order, finalizing = {}, {}
    function finalizing.__gc(object) order[#order + 1] = object[1] end
    local alive = setmetatable({"alive"}, finalizing)
    for _, name in ipairs {"first", "second"} do
        setmetatable({name, setmetatable({"inner"}, finalizing)}, finalizing)
    end
    collectgarbage()
    show(table.concat(order, " "), alive[1])
    show(package.searchpath("files", "none/?.lua;./?.lua"), package.searchpath("a.b", "?.x;?/y"))
end

local is_simulated, ao = pcall(require, "anyorder")
if not is_simulated then return try(print) end

local function saver()
    ao.on_start(function()
        local old = io.open("/data/save")
        if old then return ao.log("found <%s>", old:read("a")) end
        local file = io.open("save", "w")
        file:write("synced"):sync()
        io.open("."):sync()
        file:write(" flushed"):flush()
        file:write(" buffered")
    end)
end

return {name = "files", scenarios = {
    {name = "alone", setup = function()
        ao.add_node("node", function() ao.on_start(function() try(function(line) ao.log("%s", line) end) end) end)
    end},
    {name = "default", setup = function() ao.add_node("node", saver, {allow = "crash,power_loss"}) end},
    {name = "early", setup = function() io.open("files.lua") end},
}}
