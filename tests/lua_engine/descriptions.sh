#!/usr/bin/env bash
# A table takes its types, defaults and keys from its description, however that was saved.
# shellcheck source=../lua/lib.sh
source "$ROOT/tests/lua/lib.sh"

# load [OPTIONS] [FACTS]: writes a model that stores the rows of config/Items.tab.
load() {
    node_model "local function describe(element)
            local given = element.attributes
            if element.tag == 'Index' then return {index = {given.First, given.Second}} end
            return element.tag == 'Column' and
                {name = given.Name, type = given.Type, default = given.Default, key = given.Key == '1', ${2:-}}
        end
        local rows = require('anyorder.tab').load('config/Items.tab', {describe = describe, ${1:-}})
        ao.on_start(function() ao.store_put('rows', rows); ao.commit() end)" '' 'options = {require("anyorder.tab").option}'
}

# holds LITERAL [FLAG...]
holds() {
    rm -f rows.jsonl
    exits 0 "$anyorder" run model.lua --write-snapshot rows.jsonl "${@:2}"
    same "$(jq -r 'select(.key) | .text' rows.jsonl)" "$1"
}

# table ROW...: "|" stands for each tab.
table() {
    printf '%s\n' "$@" | tr '|' '\t' >config/Items.tab
}

# description ELEMENT...: the first is on line 3.
description() {
    printf '%s\n' '<?xml version="1.0"?>' '<Table>' "$@" '</Table>' >config/Items.desc
}

mkdir config
table 'ID|Name|Drops' 'id|name|drops' 'a|b|c' '||' '7|| ' '8|Box|3'
description '<Column Name="Name" Type="string" Default="麻将\c &amp;"/>' '<Column Name="ID" Type="uint32" Key="1"/>' \
    '<Column Name="Drops" Type="Array_int" Default="1;2"/>'
cp config/Items.desc clean
first='{Drops={1,2},ID=7,Name="麻将, &"}' second='{Drops={3},ID=8,Name="Box"}'
rows="{[7]=$first,[8]=$second}"
types='types = {uint32 = "int"}'
load "$types"
holds "$rows"
holds "{[7]=$first,[8]={Drops={4,5},ID=8,Name=\"Box\"}}" --set 'tab.Items.8.Drops=4;5'

for change in 's/$/\r/' '1s/^/\xef\xbb\xbf/' 'G' '1s/^/\xef\xbb\xbf\r\n\n/' 's/^<C/\t&/;s/" /"\t/g' \
    's/\(Type\|Name\)="\([^"]*\)"/\1=" \U\2\E "/g'; do
    sed "$change" clean >config/Items.desc
    holds "$rows"
done
iconv -f UTF-8 -t UTF-16 clean >config/Items.desc
holds "$rows"
sed '1s/?>/ encoding="GBK"?>/' clean | iconv -f UTF-8 -t GBK >config/Items.desc
refused 'Items.desc:1' 'description_encoding'
load "$types, description_encoding = 'GBK'"
holds "$rows"

rm config/Items.desc
load "$types"
refused 'cannot read config/Items.desc'
cp clean config/items.DESC
holds "$rows"
rm config/items.DESC
load "$types, description = 'clean', index = {}"
holds "{$first,$second}"

# A header of names alone is never taken for a longer one.
table 'ID|Name|Drops' '7' '8|Box|3'
load "$types, description = 'clean'"
refused 'Items.tab, row 2' 'header_rows'
load "$types, description = 'clean', header_rows = 1"
holds "$rows"

# The row of types serves for what the description leaves open.
table 'A|B|C' 'int|string|int' '1|x|' '2|x|4'
description '<Index First="B" Second="A"/>' '<Column Name="C" Type="float" Default="0.5"/>'
load 'header_rows = 2, type_row = 2'
holds '{x={{A=1,B="x",C=0.5},{A=2,B="x",C=4.0}}}'

table 'ID|Value' '1|2' '2|2'
load 'header_rows = 1'
while IFS='~' read -r element message; do
    description '<Column Name="ID" Type="int"/>' "$element"
    refused "$message"
done <<'END'
<Other/>~config/Items.desc gives no type for the column "Value"
<Column Name="Valeu" Type="int"/>~Items.desc:4: config/Items.tab has no column "Valeu"; did you mean "Value"?
<Column Name="Value" Type="integer"/>~Items.desc:4: there is no type "integer"
<Column Name="Value" Type="int" Default="many"/>~Items.desc:4, column Value: "many" is not a whole number
<Column Name="ID" Type="int"/>~Items.desc:4: the column "ID" is already described, at config/Items.desc:3
<Column Name="id" Type="int"/>~Items.desc:4: the column "id" is already described
<Column Type="int"/>~Items.desc:4: `describe` gives a column no name
<Column Name="Value" Type="int" Key="1"/>~row 3, column Value: an earlier row has the same index
<Column Name="Value" Type="Set_int" Key="1"/>~cannot be indexed by "Value"
<Column>~Items.desc:5: mismatched tag
END
sed -i '1s/^/\n\n/' config/Items.desc
refused 'Items.desc:7: mismatched tag'

description '<Column Name="ID" Type="int" Key="0"/>' '<Column Name="Value" Type="int"/>'
while IFS='~' read -r options facts message; do
    load "$options" "$facts"
    refused "$message"
done <<'END'
~key = given.Key~Items.desc:3: the `key` that `describe` returns cannot be a string
~defualt = 1~did you mean "default"
~type = given.Absent:lower()~Items.desc:3: `describe` failed
describe = function() end~~finds no column in config/Items.desc
describe = true~~must be a function
describe = false, description = 'clean'~~needs the option `describe`
header_rows = 0~~`header_rows` must be from 1
header_rows = 1, type_row = 2~~no row of types
END
