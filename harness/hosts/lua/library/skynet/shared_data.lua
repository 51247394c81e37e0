-- The modules "skynet.sharedata.core" and "skynet.sharetable.core". Services pass their objects around as pointers.
local ao = require "anyorder"
local private = require "anyorder.private"

---@type table<userdata, table>
local objects = {}
local object_count = 0

---@param object table
---@return userdata
local function pointer_to(object)
    object_count = object_count + 1
    objects[private.pointer(object_count)] = object
    return private.pointer(object_count)
end

local data = {}

---@param source table
---@param root table what all its tables share
---@param depth integer
---@return userdata
local function copy(source, root, depth)
    if depth > 200 then error("the table is too deep, or holds itself", 0) end
    local object = {root = root, values = {}, keys = {}, places = {}, length = rawlen(source)}
    for key, value in next, source do
        if type(key) ~= "string" and math.type(key) ~= "integer" then error("Invalid key " .. tostring(key), 0) end
        if type(value) == "function" or type(value) == "thread" or type(value) == "userdata" then
            error("Unsupport value type " .. type(value), 0)
        end
        object.values[key] = type(value) == "table" and copy(value, root, depth + 1) or value
        object.keys[#object.keys + 1], object.places[key] = key, #object.keys + 1
    end
    return pointer_to(object)
end

function data.new(source)
    return copy(source, {references = 0, is_dirty = false}, 1)
end

function data.delete() end

function data.markdirty(pointer)
    objects[pointer].root.is_dirty = true
end

function data.isdirty(pointer)
    return objects[pointer].root.is_dirty
end

for name, change in pairs {getref = 0, incref = 1, decref = -1} do
    data[name] = function(pointer)
        local root = objects[pointer].root
        root.references = root.references + change
        return root.references
    end
end

function data.box(pointer)
    data.incref(pointer)
    return {}
end

function data.update(box, pointer, holder)
    box.pointer, box.holder = pointer, holder
end

function data.needupdate(box)
    return box.pointer, box.holder
end

function data.index(pointer, key)
    return objects[pointer].values[key]
end

function data.nextkey(pointer, key)
    local object = objects[pointer]
    return object.keys[key == nil and 1 or (object.places[key] or #object.keys) + 1]
end

function data.len(pointer)
    return objects[pointer].length
end

function data.hashlen(pointer)
    return #objects[pointer].keys - objects[pointer].length
end

local tables = {}

function tables.matrix(source, ...)
    local loadfile = require "anyorder.skynet.globals".loadfile
    local chunk = assert(source:find("^@") and loadfile(source:sub(2)) or load(source))
    local pointer = pointer_to(chunk(...))
    return {getptr = function() return pointer end, size = function() return 0 end, close = function() end}
end

function tables.clone(pointer)
    return objects[pointer]
end

function tables.is_sharedtable()
    ao.mistake("sharetable.update is not simulated; sharedata.update is")
end
tables.stackvalues = tables.is_sharedtable

---@param name string
---@return table
return function(_, name)
    return name == "skynet.sharedata.core" and data or tables
end
