#!/usr/bin/env bash
# Settings that were meant for other sanitized programs, or other uses of AFL++, change no finding.
# shellcheck source=lib.sh
source "$ROOT/tests/support/lib.sh"

has_engine legacy libfuzzer || skip "there are no sanitizers"
options="log_path=$PWD/diverted:exitcode=0:color=always:print_summary=0:symbolize=1:strip_path_prefix=/:stack_trace_format=%p"
inherited=(env {ASAN,UBSAN,LSAN,MSAN}_OPTIONS="$options" AFL_BENCH_JUST_ONE=1 AFL_NO_FORKSRV=1 AFL_TMPDIR="$PWD/missing")

for engine in libfuzzer afl; do
    has_engine legacy $engine || continue
    exits 1 "${inherited[@]}" "$BIN/legacy" fuzz --set close=1 --engine $engine --seed 1 --runs 100000 --json
    json_is '.failures[0] | [.property, (.source | test("legacy_heap.c:[0-9]+$"))] | join(" ")' 'heap-use-after-free true'
    never_says $'\e'
done
exits 1 "${inherited[@]}" "$BIN/undefined" run --set case=overflow --json
json_is '.failures[0].property' signed-integer-overflow
same "$(find . -name 'diverted*')" ''

# LLVM's tools, where they have only names with a version, and the newest cannot read the counts.
mkdir tools
for tool in llvm-profdata llvm-cov; do ln -s "$(realpath "$("$COMPILER" -print-prog-name=$tool)")" tools/$tool-14; done
ln -s /bin/false tools/llvm-profdata-30
exits 0 env PATH="$PWD/tools" "$BIN/legacy" coverage --runs 5 --out covered
grep -q legacy_heap.c covered/coverage.lcov || fail "nothing was counted"
exits 2 env PATH="$PWD/none" "$BIN/legacy" coverage --runs 5 --out covered
says 'llvm-profdata is not on PATH'
