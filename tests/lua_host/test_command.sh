#!/usr/bin/env bash
# `anyorder test`: expected failures, --set, --junit, and the tests of a folder.
# shellcheck source=../lua/lib.sh
source "$ROOT/tests/lua/lib.sh"

mkdir -p suite/deeper suite/game empty
cp "$ROOT/model/shop/shop.lua" suite
cat >suite/known.lua <<'END'
local ao, model = require "anyorder", dofile "shop.lua"
model.options = {{name = "after_ms", fallback = "20"}}
model.tests = {
    ['a <late> "duplicate" & more'] = {fails = "token applied twice", run = function()
        local script = ao.script_open()
        script:duplicate("till->ledger Pay", ao.ms(20))
        script:finish()
    end},
    plain = {run = function() ao.script_open():finish() end},
}
return model
END
exits 0 "$anyorder" test suite/known.lua --json --junit results.xml
says 'KNOWN a <late>' '1 of 2 tests passed, and 1 failed as expected'
json_is '[.tests[].verdict] | join(" ")' 'known pass'
same "$(xmllint --xpath 'concat(//testsuite/@tests, //testsuite/@failures, //testcase/@name)' results.xml)" '20a <late> "duplicate" & more'

sed 's/ao.ms(20)/ao.ms(2)/' suite/known.lua >suite/mended.lua
exits 1 "$anyorder" test suite/mended.lua --junit results.xml
says 'it should fail with "token applied twice", but it passes'
same "$(xmllint --xpath 'count(//failure[contains(@message, "but it passes")])' results.xml)" 1
sed 's/:duplicate/:duplicat/' suite/known.lua >suite/mended.lua
exits 1 "$anyorder" test suite/mended.lua
says 'fails in another way' 'did you mean "duplicate"'
rm suite/mended.lua
while IFS='|' read -r test message; do
    node_model '' '' "tests = {one = $test}"
    exits 2 "$anyorder" test model.lua
    says "$message"
done <<'END'
{fails = "x"}|the test "one" must be a function, or else
{fails = "", run = print}|the test "one" must be a function, or else
{fails = true, run = print}|"fails" must be a string
{fail = "x", run = print}|did you mean "fails"
7|must hold functions
END

node_model 'ao.fields {a = ao.option_int("a"), b = ao.option_int("b")}' '' 'options = {{name = "a"}, {name = "b"}}, tests = {
    shows = function() ao.script_open {set = "a=1;b=2"}; print("sum " .. ao.state("A").a + ao.state("A").b) end}'
exits 0 "$anyorder" test model.lua
says 'sum 3'
exits 0 "$anyorder" test model.lua --set b=20
says 'sum 21'
exits 0 "$anyorder" test --set a= --set b=20 model.lua
says 'sum 20'
exits 2 "$anyorder" test model.lua --set c=1
says 'no option "c"'
exits 2 "$anyorder" test model.lua --set 'a=1;b=2'
says 'its own --set'
exits 0 "$anyorder" test --help
says '--junit' '--set' 'DIR'
exits 2 "$anyorder" globals model.lua --set a=1

# A folder: models with tests run, and modules and business files do not.
cp model.lua suite/deeper/sums.lua
echo 'local ao, tests = require "anyorder", {}; return tests' >suite/module.lua
echo 'Engine.start()' >suite/game/start.lua
echo 'Engine.tests = 1' >suite/game/debug.lua
exits 0 "$anyorder" test suite --json --junit results.xml
json_is '[.tests[].file] | unique | join(" ")' 'suite/deeper/sums.lua suite/known.lua'
says '2 of 3 tests passed' 'suite/game/debug.lua is passed over'
never_says start.lua
same "$(xmllint --xpath 'string(//testcase[@name="shows"]/@classname)' results.xml)" suite/deeper/sums.lua
exits 0 "$anyorder" test suite/deeper --set b=20
says 'sum 21'
exits 0 "$anyorder" test suite shows plain
says '2 of 2 tests passed'
exits 2 "$anyorder" test suite plane
says 'did you mean "plain"'
exits 2 "$anyorder" test suite --set b=20
says 'suite/known.lua: shop has no option "b"'
exits 2 "$anyorder" test empty
says 'no file in empty is a model with tests'
exits 2 "$anyorder" test absent
says 'a folder that exists'

sed 's/print(/error(/' model.lua >suite/failing.lua
exits 1 "$anyorder" test suite --json
json_is '.failures[] | "\(.model_file) \(.property)"' 'suite/failing.lua shows'
echo 'require "anyorder"; return {tests = }' >suite/broken.lua
exits 2 "$anyorder" test suite --junit results.xml
says 'suite/broken.lua:1:' '2 of 4 tests passed'
same "$(xmllint --xpath 'concat(//testsuite/@failures, //testsuite/@errors)' results.xml)" 11
