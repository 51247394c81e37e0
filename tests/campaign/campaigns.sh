# shellcheck shell=bash
# What the tests of campaigns share.
# shellcheck source=lib.sh
source "$ROOT/tests/support/lib.sh"

# own_copy MODEL: copies its builds here, so that its processes can be told from other tests'.
own_copy() {
    local build
    for build in "$BIN/$1" "$BIN/$1"-{sanitized,libfuzzer,afl} "$BIN"/anyorder-afl-mutator.so; do
        [[ ! -e "$build" ]] || cp "$build" "$scratch"
    done
}

# await COMMAND...: waits until it succeeds.
await() {
    for _ in $(seq 3000); do
        ! "$@" || return 0
        sleep 0.1
    done
    fail "it never came to: $*"
}

# The processes of the copies, and afl-fuzz above them.
own_processes() {
    pgrep -f "(^|-- )$scratch/" || true
}

all_have_ended() {
    [[ -z "$(own_processes)" ]]
}

# ends_with STATUS PID
ends_with() {
    local status=0
    wait "$2" 2>/dev/null || status=$?
    same "$status" "$1"
}

# The schedules that the output of a search, in the files stdout and stderr, has reported as saved.
reported() {
    sed -n 's/^   saved  *//p' "$scratch/stdout" "$scratch/stderr"
}

# is_whole TOOL FOLDER: each file in a campaign's folder is complete, and each finding fails as its record says.
is_whole() {
    local file
    while IFS= read -r -d '' file; do
        case $file in
        *.json) jq -e 'type == "object"' "$file" >/dev/null ;;
        *.xml) xmllint --noout "$file" ;;
        *.html) tail -c 20 "$file" | grep -qF '</html>' ;;
        *.md | *.txt | *.order) [[ -s "$file" && -z "$(tail -c 1 "$file")" ]] ;;
        esac || fail "$file is not whole"
    done < <(find "$2" -name '.?*' -prune -o -name inputs -prune -o -type f -print0)
    for file in "$2"/*/finding.json; do
        [[ -e "$file" ]] || continue
        same "$("$1" replay "${file%/*}/$(jq -r '.file | split("/")[-1]' "$file")" --strict --json 2>/dev/null |
            jq -r '.failures[0].headline')" "$(jq -r .headline "$file")"
    done
}

# kill_and_resume TIMES LONGEST_MS TOOL FOLDER FLAG...: SIGKILL comes at random moments, and takes nothing that was reported.
kill_and_resume() {
    local times=$1 longest_ms=$2 tool=$3 folder=$4 file ms
    shift 4
    : >told
    while ((times--)); do
        "$tool" fuzz --keep-going --time 1h --out "$folder" "$@" >stdout 2>stderr &
        ms=$((RANDOM * longest_ms / 32768))
        sleep "${ms}e-3"
        kill -KILL $!
        ends_with 137 $!
        await all_have_ended
        reported >>told
        [[ ! -d "$folder" ]] || is_whole "$tool" "$folder"
        while read -r file; do
            [[ -s "$file" && -s "${file%/*}/finding.json" && -s "${file%/*}/trace.html" ]] || fail "$file is lost"
        done <told
    done
    exits 1 "$tool" fuzz --keep-going --runs 2000 --out "$folder" "$@" --json
    same "$(json '.failures[].file' | sort | comm -13 - <(sort -u told))" ''
    json_is '[.failures[].shrunk] | all' true
    json_is '.failures | length == (map([.cause.place, .cause.classes]) | unique | length)' true
    is_whole "$tool" "$folder"
    same "$(find "$folder" -name '.?*')" ''
}
