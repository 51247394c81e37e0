std = "lua53"
max_line_length = 120

-- The engine gives business files their globals, and they share more among themselves. `anyorder globals` checks those.
files["model/lua-table/game"] = {global = false, self = false}
files["harness/hosts/lua/definitions"] = {unused_args = false}
-- A frozen fixture is never edited, and this one has a long line.
files["tests/lua/frozen/wider_api.lua"] = {max_line_length = 131}
