-- This folder is a small service library with skynet's names, on the same core, so that the example needs no download.
-- This file runs the service that its argument names.
local words = {}
for word in (...):gmatch("%S+") do words[#words + 1] = word end
package.path, package.cpath = _G.LUA_PATH, _G.LUA_CPATH
assert(loadfile((assert(package.searchpath(words[1], _G.LUA_SERVICE)))))(table.unpack(words, 2))
