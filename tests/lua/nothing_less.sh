#!/usr/bin/env bash
# No value quietly stands for a default, or for less than it says.
# shellcheck source=../lua/lib.sh
source "$ROOT/tests/lua/lib.sh"

node_model '' 'ao.link {allow = {lose = true}}'
refused '"allow" must be a list with no keys'
node_model '' 'ao.contract {allow = {"lose", nil, "crash"}}'
refused 'no gaps'
node_model '' 'ao.check {nodes = {}, after_step = error}'
refused 'would never run'
node_model '' 'ao.token_kind("sale", {replicas = {}})'
refused 'replicas is empty'

# Strings that differ only after a byte 0.
handler_model 'ao.store_put("a\0b", 1)'
refused 'cannot hold the byte 0'
node_model '' 'ao.command("A", "Go", 0, {key = "a\0b"})'
refused 'no byte 0'
handler_model 'ao.token_issue("sale", "a\0b"); ao.token_issue("sale", "a\0c"); ao.token_apply("sale", "a\0b")' \
    'ao.token_kind("sale")'
exits 1 "$anyorder" run model.lua --json
json_is '.failures[0].kind' token-lost
node_model 'ao.fields {["a\0b"] = 1, ["a\0c"] = 2}'
exits 0 "$anyorder" run model.lua

handler_model 'if ao.now() > 0 then return end
    ao.timer_set("Go", 5)
    assert(ao.timer_count {id = 0} == 0 and ao.timer_cancel {name = "Go", id = 0} == 0 and ao.timer_count() == 1)'
exits 0 "$anyorder" run model.lua

handler_model '' '' 'tests = {horizon = function() ao.script_open {horizon_us = 0} end,
    runs = function() ao.expect_no_failure(0) end}'
exits 1 "$anyorder" test model.lua
says 'must be above 0' 'at least one run'
