#!/usr/bin/env bash
# A project that fetches anyorder from a git URL builds none of its models or tests, and finds its own bug.
# shellcheck source=lib.sh
source "$ROOT/tests/support/lib.sh"

mkdir upstream project
cp -r "$ROOT"/{CMakeLists.txt,harness,fuzz,model,tests} upstream
git -C upstream init --quiet
git -C upstream add .
git -C upstream -c user.name=test -c user.email=test@localhost commit --quiet --message import

cp -r "$ROOT/model/payments" project
cat >project/CMakeLists.txt <<C
cmake_minimum_required(VERSION 3.20)
project(outside C)
include(FetchContent)
FetchContent_Declare(anyorder GIT_REPOSITORY "file://$PWD/upstream" GIT_TAG $(git -C upstream rev-parse HEAD))
FetchContent_MakeAvailable(anyorder)
add_subdirectory(payments)
C
exits 0 env CC="$COMPILER" cmake -S project -B build -G Ninja
exits 0 cmake --build build
never_says mahjong
never_says /tests/
for engine in random libfuzzer afl; do
    has_engine payments $engine || continue
    exits 1 build/payments/payments fuzz --engine $engine --seed 1 --runs 100000 --json
    json_is '.failures[0] | [.kind, .property, .faults] | join(" ")' 'token-twice payout 1'
done
