#!/usr/bin/env bash
# .tab files load to the right values however they were saved, --set overrides cells, and bad cells are placed.
# shellcheck source=../lua/lib.sh
source "$ROOT/tests/lua/lib.sh"

# load [OPTIONS]: writes a model that logs the rows of Items.tab as a literal.
load() {
    node_model "local rows = require('anyorder.tab').load('Items.tab', ${1:-nil})
        ao.on_start(function() ao.store_put('rows', rows); ao.commit() end)" '' 'options = {require("anyorder.tab").option}'
}

# holds LITERAL [FLAG...]
holds() {
    rm -f rows.jsonl
    exits 0 "$anyorder" run model.lua --write-snapshot rows.jsonl "${@:2}"
    same "$(jq -r 'select(.key) | .text' rows.jsonl)" "$1"
}

# table ROW...: writes Items.tab, with "|" for each tab.
table() {
    printf '%s\n' "$@" | tr '|' '\t' >Items.tab
}

table 'ID|Name|Rate|On|Grid|Tags|Costs' 'int|string|float|bool|Array_Array_int|Set_string|Map_string_Array_string' \
    'id|name|||||' '||||||' '1|麻将 \iA\i\q\c\s\e\n|1.5|TRUE|1,2;3|a\sb;c|gold=x=y,z\c;k\e=' '2||||||'
cp Items.tab clean.tab
first='{Costs={gold={"x=y","z,"},["k="]={}},Grid={{1,2},{3}},ID=1,Name="麻将 \"A\"'"'"',;=\\n",On=true,Rate=1.5,Tags={["a;b"]=true,c=true}}'
clean="{$first,{Costs={},Grid={},ID=2,Name=\"\",On=false,Rate=0.0,Tags={}}}"
load
holds "$clean"

for change in 's/$/\r/' '1s/^/\xef\xbb\xbf/' 'G' '1s/^/\n\t\t\n/;5s/$/\n\t\t\t/' 's/[^\t]\+/"&"/g' 's/$/\t\t/' \
    '2s/.*/\U&/' '1,2s/\t/ \t /g' '6s/\t*$//' '5s/^1/1.0/'; do
    sed "$change" clean.tab >Items.tab
    holds "$clean"
done
for encoding in GBK UTF-16; do
    iconv -f UTF-8 -t "$encoding" clean.tab >Items.tab
    load
    refused 'Items.tab, line' 'encoding'
    load "{encoding = '$encoding'}"
    holds "$clean"
done

table 'A|B|Text' 'label|label|label' 'UINT32|string|Array_string' 'x|x|x' '1|p|"say ""hi""|/two' 'lines"' '1|q|'
load '{index = {"A", "B"}, type_row = 3, separators = "/", types = {uint32 = "int"}}'
holds '{{p={A=1,B="p",Text={"say \"hi\"","two\010lines"}},q={A=1,B="q",Text={}}}}'
holds '{{p={A=1,B="p",Text={"a","b"}},q={A=1,B="q",Text={}}}}' --set tab.Items.1.p.Text=a/b
while IFS='|' read -r setting message; do
    exits 2 "$anyorder" run model.lua --set "$setting"
    says "$message"
done <<'END'
tab.Items.1.p.Txet=a|did you mean "Text"
tab.Items.1.pp.Text=a|did you mean "1.p"
tab.Item.1.p.Text=a|names no table
tab.Items.1.p.A=many|"many" is not a whole number
END

load '{index = "ID"}'
while IFS='~' read -r type cell message; do
    table 'ID|Value' "int|$type" 'a|b' 'c|d' '1|' '' "$cell"
    refused "$message"
done <<'END'
int~2|1.2E+11~Items.tab, row 7, column Value: "1.2E+11" is not a whole number
int~2|99999999999999999999~row 7, column Value
float~2|1,5~row 7, column Value: "1,5" is not a number
bool~2|yes~row 7, column Value
Map_int_int~2|1=2;3~row 7, column Value: the map entry "3"
Map_int_int~2|1=2;1=3~the key "1" twice
string~2|"open~row 7, column 2
string~2|a|b~row 7: cell 3 lies past
string~1|again~row 7, column ID: an earlier row
integer~2|~row 2, column Value: there is no type "integer"
Array~2|~not a whole type
Set_Array_int~2|~a single value
Array_Array_Array_Array_int~2|~nests deeper
END
table 'ID|Value' 'int|int' '' '' '1|2' '3|4'
refused 'row 5' 'looks like data'
table 'Id|Value' 'int|int' 'a|b' 'c|d'
refused 'did you mean "Id"'
