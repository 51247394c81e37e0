#!/usr/bin/env bash
# Systems that lack a package, or have a libraft with another API, still build. apt and libraft are stand-ins here.
# shellcheck source=../support/lib.sh
source "$ROOT/tests/support/lib.sh"

mkdir bin
stand_in() {
    printf '#!/bin/bash\n%s\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
}
# shellcheck disable=SC2016 # the stand-ins expand these
{
    stand_in dpkg-query '[[ " $MISSING " == *" ${*: -1} "* ]] || echo installed'
    stand_in apt-cache '[[ "$2" == libclang-rt-dev ]] || echo "  Candidate: 1.0"'
    stand_in apt-get 'echo "apt-get $*"'
    stand_in sudo '"$@"'
}
exits 0 env PATH="$PWD/bin:$PATH" MISSING='clang libclang-rt-dev afl++' "$ROOT/scripts/packages" build
says 'left out: libclang-rt-dev' '--no-install-recommends clang afl++'
exits 0 env PATH="$PWD/bin:$PATH" MISSING=libclang-rt-dev "$ROOT/scripts/packages" build
says 'left out: libclang-rt-dev'
never_says apt-get

mkdir later
echo 'struct raft { int version; };' >later/raft.h
printf 'Name: raft\nDescription: another API\nVersion: 0.22.1\nCflags: -I%s\n' "$PWD/later" >later/raft.pc
exits 0 env CC=gcc CXX=g++ PKG_CONFIG_PATH="$PWD/later" cmake -S "$ROOT" -B build -G Ninja
says 'model/raft is left out' 0.22.1
exits 0 ninja -C build -t targets all
says bin/shop
never_says bin/raft
