# shellcheck shell=bash
# What an example model makes of inputs, as the lines of a record: a name, and a hash of the runs that it stands for.

# A Lua model's name ends in "-lua" where a C model has the same one.
lua_file_of() {
    case "$1" in
    lua-table) echo model/lua-table/model.lua ;;
    *-lua) echo "model/${1%-lua}/${1%-lua}.lua" ;;
    *) [[ -d "$ROOT/model/$1" ]] || echo "model/recipes/$1.lua" ;;
    esac
}

tool_of() {
    if [[ -n "$(lua_file_of "$1")" ]]; then echo "$BIN/anyorder"; else echo "$BIN/$1"; fi
}

# runs_of MODEL [FILE...]: a line for each file, or else for each seeded byte string.
runs_of() (
    cd "$ROOT" || exit
    local file name rules
    file=$(lua_file_of "$1")
    read -r name rules < <("$(tool_of "$1")" list ${file:+"$file"} --json 2>/dev/null | jq -r '"\(.model) \(.rules)"')
    ANYORDER_LUA_FILE=$file "$BIN/recorder" "$(tool_of "$1")" "$name" "$rules" "${@:2}"
)

short_hash() {
    sha1sum | cut -c 1-12
}

# record_of MODEL [FILE...]
record_of() {
    local first name run
    runs_of "$1" >"strings"
    for ((first = 0; first < 1000; first += 50)); do
        echo "strings-from-$first $(sed -n "$((first + 1)),+49p" strings | short_hash)"
    done
    (($# > 1)) || return 0
    runs_of "$@" | while read -r name run; do echo "$name $(short_hash <<<"$run")"; done
}
