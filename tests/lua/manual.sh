#!/usr/bin/env bash
# Follows the pages on Lua: saves their files, runs their commands, and finds every function in the reference.
# shellcheck source=../lua/lib.sh
source "$ROOT/tests/lua/lib.sh"

pages=("$ROOT"/docs/{lua,lua-engine,recipes,histories}.md)
blocks() {
    awk -v open="\`\`\`$1" '$0 == open { inside = 1; print "```"; next } /^```/ { inside = 0 } inside' "${pages[@]}"
}

# A block of Lua that starts with a file's name is that file. The first block is the first example.
blocks lua | awk '/^```/ { file = NR == 1 ? "first.lua" : "/dev/null"; next } /^-- [a-z_]+\.lua$/ { file = $2 } { print >file }'
cmp first.lua "$ROOT/model/shop/shop.lua" || fail "the first example is not shop.lua"
blocks tsv | sed 1d >Items.tab
blocks desc | sed 1d >Items.desc
blocks xml | sed 1d >Shop.xml
ln -s "$ROOT/model" "$ROOT/corpus" .

# A command's comment gives its exit status, unless that is 0, or something that it prints.
while IFS= read -r command; do
    status=$(sed -nE 's/.*# exit status ([0-9]).*/\1/p' <<<"$command")
    PATH=$BIN:$PATH exits "${status:-0}" bash -c "$command"
    [[ "$command" != *'# prints '* ]] || says "${command##*# prints }"
done < <(blocks sh | grep -v '^```')

while read -r name; do
    grep -qw -- "$name" "${pages[0]}" || fail "the reference lacks $name"
done < <(sed -n -e 's/^\(function \)\?\(ao\.[A-Za-z_]*\).*/\2/p' -e 's/^---@field \([a-z_]*\) fun(self.*/script:\1/p' \
    "$ROOT/harness/hosts/lua/definitions/anyorder.lua")
