#!/usr/bin/env bash
# A layout file's encoding is an option, and its mistakes are placed.
# shellcheck source=../lua/lib.sh
source "$ROOT/tests/lua/lib.sh"

load() {
    node_model "local screen = require 'anyorder.screen'
        screen:load('main.xml', function(element) return {name = element.tag, text = element.text} end, ${1:-nil})
        ao.on_start(function() print(screen:find('a').text) end)"
}

printf '<?xml version="1.0" encoding="GBK"?>\r\n<a>麻将</a>' | iconv -f UTF-8 -t GBK >main.xml
load '{encoding = "GBK"}'
exits 0 "$anyorder" run model.lua
says 麻将
load
refused 'main.xml:1' 'set the option'

printf '<a>\n<b>\n</a>' >main.xml
refused 'main.xml:3' 'mismatched tag'
printf '<a>\n<b/>\n<b/></a>' >main.xml
refused 'main.xml:3' 'already has a child "b"'
printf '<a>%.0s' {1..5000} >main.xml
refused 'limit of 100'
