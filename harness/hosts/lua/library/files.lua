-- Lua's io library, os.rename and os.remove, on the node's machine. Writes are buffered, as C's are.
local private = require "anyorder.private"

local BUFFER_SIZE = 4096

---@class anyorder.File
---@field number integer? nil for one that only holds `unread`
---@field is_closed boolean?
---@field may_write boolean
---@field unread string
---@field at integer where the rest of `unread` starts
---@field unwritten string
---@field buffering "full"|"line"|"no"
local File = {__name = "FILE*"}
File.__index = File

local files = {}

---@param number integer?
---@param may_write boolean
---@param content string?
---@return anyorder.File
function files.make(number, may_write, content)
    local file = {number = number, may_write = may_write, unread = content or "", at = 1, unwritten = ""}
    file.buffering = "full"
    return setmetatable(file, File)
end

---@param self anyorder.File
local function check_open(self)
    if self.is_closed then error("attempt to use a closed file", 3) end
end

---@param self anyorder.File
---@param count integer
---@return anyorder.File? self, string? message, integer? errno
local function write_out(self, count)
    if count == 0 then return self end
    local bytes = self.unwritten:sub(1, count)
    self.unwritten = self.unwritten:sub(count + 1)
    local size, message, errno = private.file_write(self.number, bytes)
    if size then return self end
    return nil, message, errno
end

function File:flush()
    check_open(self)
    return write_out(self, #self.unwritten)
end

---Not in Lua's own library: fsync(), which makes what has been written survive a power loss.
function File:sync()
    local result, message, errno = self:flush()
    if result and self.number then result, message, errno = private.file_sync(self.number) end
    if result then return self end
    return nil, message, errno
end

function File:close()
    local result, message, errno = self:flush()
    if self.number then private.file_close(self.number) end
    self.is_closed = true
    if result then return true end
    return nil, message, errno
end

function File:__close()
    if not self.is_closed then self:close() end
end
File.__gc = File.__close

function File:__tostring()
    return self.is_closed and "file (closed)" or ("file (0x%08x)"):format(self.number or 0)
end

---@param mode "full"|"line"|"no"
function File:setvbuf(mode)
    self.buffering = mode
    return self:flush() and true
end

---@param whence "set"|"cur"|"end"|nil
---@param offset integer?
function File:seek(whence, offset)
    whence, offset = whence or "cur", offset or 0
    local result, message, errno = self:flush()
    if not result then return nil, message, errno end
    if not self.number then
        self.at = math.max(({set = 1, cur = self.at, ["end"] = #self.unread + 1})[whence] + offset, 1)
        return self.at - 1
    end
    local ahead = whence == "cur" and #self.unread + 1 - self.at or 0
    result, message, errno = private.file_seek(self.number, whence, offset - ahead)
    if not result then return nil, message, errno end
    self.unread, self.at = "", 1
    return result
end

function File:write(...)
    check_open(self)
    if not self.may_write then return nil, "Bad file descriptor", 9 end
    if self.unread ~= "" then self:seek() end
    for at = 1, select("#", ...) do
        local kind = type((select(at, ...)))
        if kind ~= "string" and kind ~= "number" then
            error(("bad argument #%d to 'write' (string expected, got %s)"):format(at, kind), 2)
        end
        self.unwritten = self.unwritten .. select(at, ...)
    end
    local size = #self.unwritten
    if self.buffering == "line" then size = (self.unwritten:match("^.*\n()") or 1) - 1 end
    return write_out(self, self.buffering == "full" and size - size % BUFFER_SIZE or size)
end

---Reads on until `find` gives the position of the last byte that is wanted, or the file ends.
---@param self anyorder.File
---@param find fun(): integer?
---@return string? taken, string? message, integer? errno
local function take(self, find)
    local last = find()
    while not last and self.number do
        local more, message, errno = private.file_read(self.number)
        if not more then return nil, message, errno end
        if more == "" then break end
        self.unread, self.at = self.unread:sub(self.at) .. more, 1
        last = find()
    end
    local taken = self.unread:sub(self.at, last or -1)
    self.at = self.at + #taken
    return taken
end

---@param self anyorder.File
---@param format string|integer
---@return any value, string? message, integer? errno
local function read_one(self, format)
    local count = math.type(format) and math.max(format, 1)
    local kind = not count and tostring(format):match("^%*?([alL])")
    if not count and not kind then error("bad argument to 'read' (invalid format)", 3) end
    local taken, message, errno = take(self, function()
        if count then return self.at + count - 1 <= #self.unread and self.at + count - 1 or nil end
        return kind ~= "a" and self.unread:find("\n", self.at, true) or nil
    end)
    if not taken then return nil, message, errno end
    if kind == "a" or taken == "" then return kind == "a" and taken or nil end
    if format == 0 then self.at = self.at - 1 end
    return format == 0 and "" or kind == "l" and (taken:gsub("\n$", "")) or taken
end

---@param self anyorder.File
---@return number?
local function read_number(self)
    local text = take(self, function() return self.unread:match("^%s*%S+()%s", self.at) end) or ""
    local used = text:match("^%s*[-+]?0[xX][%x.]*") or text:match("^%s*[-+]?[%d.]+[eE][-+]?%d*")
        or text:match("^%s*[-+]?[%d.]*")
    self.at = self.at - (#text - #used)
    return tonumber(used)
end

function File:read(...)
    local result, message, errno = self:flush()
    if not result then return nil, message, errno end
    local values = table.pack(...)
    for at = 1, math.max(values.n, 1) do
        if values[at] == "n" or values[at] == "*n" then
            values[at] = read_number(self)
        else
            values[at], message, errno = read_one(self, values[at] or "l")
        end
        if message then return nil, message, errno end
        if values[at] == nil then return table.unpack(values, 1, at) end
    end
    return table.unpack(values, 1, math.max(values.n, 1))
end

function File:lines(...)
    local formats = table.pack(...)
    return function() return self:read(table.unpack(formats, 1, formats.n)) end
end

---@param path string
---@param mode string?
---@return anyorder.File? file, string? message, integer? errno
function files.open(path, mode)
    mode = mode or "r"
    if not mode:find("^[rwa]%+?b*$") then error("bad argument #2 to 'open' (invalid mode)", 2) end
    local number, message, errno = private.file_open(path, mode)
    if not number then return nil, message, errno end
    if mode:find("^ab*$") then private.file_seek(number, "end", 0) end
    return files.make(number, mode:find("[wa+]") ~= nil)
end

---@param open fun(path: string): anyorder.File?, string?
---@param path string
---@return function
function files.lines_with(open, path, ...)
    local file, message = open(path)
    if not file then error(message, 3) end
    local next_values = file:lines(...)
    local function close_at_end(first, ...)
        if first == nil then file:close() end
        return first, ...
    end
    return function() return close_at_end(next_values()) end
end

---@param path string
function files.lines(path, ...)
    return files.lines_with(files.open, path, ...)
end

---@param file anyorder.File
function files.close(file)
    return file:close()
end

---@param value any
---@return "file"|"closed file"|nil
function files.type(value)
    return getmetatable(value) == File and (value.is_closed and "closed file" or "file") or nil
end

---@return true? done, string? message, integer? errno
local function as_boolean(result, ...)
    if result then return true end
    return nil, ...
end

---@param path string
---@param new_path string
function files.rename(path, new_path)
    return as_boolean(private.file_rename(path, new_path))
end

---@param path string
function files.remove(path)
    return as_boolean(private.file_remove(path))
end

return files
