#!/usr/bin/env bash
# ANYORDER_LCOV gets a count for each line of code, also in functions that were never reached.
# shellcheck source=../lua/lib.sh
source "$ROOT/tests/lua/lib.sh"

cat >shop.lua <<'END'
function Pay(amount)
    -- a comment
    if amount > 5 then
        return function()
            return "never"
        end
    end
    return amount
end
END
node_model 'dofile "shop.lua"; ao.on("Go", function() Pay(1) end)' "ao.command('A', 'Go', 0)" \
    'tests = {twice = function() local s = ao.script_open(); s:command("A", "Go"); s:finish() end}'
ANYORDER_LCOV=lines.info exits 0 "$anyorder" test model.lua
same "$(grep -c ^SF: lines.info)" 2
# The reference run calls it once too.
same "$(sed -n "\\|^SF:$(realpath shop.lua)|,/^end/p" lines.info | grep -E '^DA:[2358],' | paste -sd ' ')" 'DA:3,3 DA:5,0 DA:8,3'
