#!/usr/bin/env bash
# The installed compilers work under make, autoconf with libtool, CMake and Meson, with static and shared libraries.
# shellcheck source=../program/lib.sh
source "$ROOT/tests/program/lib.sh"

exits 0 cmake --install "$BUILD" --prefix "$PWD/prefix"
PATH=$PWD/prefix/bin:$PATH

mkdir 'the project'
cd 'the project'
cat >main.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>
int from_static(void), from_shared(int *, int);
int main(int argc, char **argv) {
    printf("%d %d %lu\n", from_static(), from_shared(calloc(1, sizeof(int)), argc - 1), crc32(0, (void *)"a", 1));
}
END
echo 'static int count; __attribute__((constructor)) static void add(void) { count++; } int from_static(void) { return count; }' >static.c
echo 'int from_shared(int *all, int at) { return all[at] + 2; }' >shared.c
cat >"$scratch/model.lua" <<'END'
local ao = require "anyorder"
return {name = "m", options = {{name = "file"}, {name = "more"}},
        setup = function() ao.add_program("p", ao.option_text("file"), {ao.option_text("more")}) end}
END

# works PROGRAM [NODE]: natively, in a node, and with sanitizers in its libraries.
works() {
    never_says anyorder-cc:
    exits 0 "$1"
    says '1 2 3904355907'
    exits 0 anyorder run "$scratch/model.lua" --set "file=$PWD/${2:-$1.node}"
    says '1 2 3904355907'
    is_sanitized || return 0
    exits 1 anyorder run "$scratch/model.lua" --set "file=$PWD/${2:-$1.node}" --set more=1
    says heap-buffer-overflow shared.c:1
}

cat >Makefile <<'END'
CFLAGS = -O2 -flto -MMD -Wall -Werror
made: main.o libstatic.a libshared.so
	$(CC) $(CFLAGS) -s -o $@ main.o -Wl,--gc-sections,--whole-archive libstatic.a -Wl,--no-whole-archive -L. -lshared -lz -Wl,-rpath,'$$ORIGIN'
libstatic.a: static.o
	$(AR) rcs $@ $^
libshared.so: shared.c
	$(CC) $(CFLAGS) -shared -o $@ $^
END
mkdir scratch
for compiler in '' gcc; do
    TMPDIR=$PWD/scratch ANYORDER_CC=$compiler exits 0 make -B CC=anyorder-cc
    works ./made
    grep -q '^main.o: main.c' main.d || fail "the list of headers is wrong"
    same "$(ls scratch)" ""
done
rm Makefile ./*.[oa] ./*.so

printf '%s\r\n' 'main.c "static.c"' '-x c shared.c -x none -lz' "-o 'a b'" >arguments
exits 0 anyorder-cc @arguments
works './a b'
exits 1 anyorder-cc main.c -o broken
[[ ! -e broken.node ]] || fail "a failed link left a node"
ANYORDER_CC=no-such-compiler exits 2 anyorder-cc -c main.c
says 'cannot run no-such-compiler'

# Each node has its own copy of what the dynamic linker would make one, and Debian's ZeroMQ names a library with no archive.
cat >unique.cpp <<'END'
#include <cstdio>
#include <unistd.h>
#include <zmq.h>
inline int &count() { static int own; return own; }
int main() {
    count()++;
    void *context = zmq_ctx_new(), *server = zmq_socket(context, ZMQ_REP), *client = zmq_socket(context, ZMQ_REQ);
    char heard[3] = "";
    zmq_bind(server, "tcp://*:80"), zmq_connect(client, "tcp://localhost:80");
    zmq_send(client, "hi", 2, 0), zmq_recv(server, heard, 2, 0);
    sleep(1);
    std::printf("%s %d\n", heard, count());
}
END
ANYORDER_CXX=g++ exits 0 anyorder-c++ unique.cpp -o unique -lzmq
echo 'local ao = require "anyorder" return {name = "m", setup = function()
    for _, name in ipairs {"a", "b"} do ao.add_program(name, "unique.node") end end}' >two.lua
exits 0 plain run two.lua --trace --json
same "$(printed | xargs)" 'hi 1 hi 1'

cat >configure.ac <<'END'
AC_INIT([p], [1])
AM_INIT_AUTOMAKE([foreign])
AC_PROG_CC
LT_INIT([disable-static])
AC_CHECK_LIB([z], [crc32])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
END
printf '%s\n' 'bin_PROGRAMS = configured' 'configured_SOURCES = main.c' 'configured_LDADD = libstatic.a libshared.la' \
    'noinst_LIBRARIES = libstatic.a' 'libstatic_a_SOURCES = static.c' 'lib_LTLIBRARIES = libshared.la' \
    'libshared_la_SOURCES = shared.c' >Makefile.am
cp -r . ../autoconf
(
    cd ../autoconf
    exits 0 autoreconf --install
    exits 0 ./configure CC=anyorder-cc
    exits 0 make
    works ./configured .libs/configured.node
)

cat >meson.build <<'END'
project('p', 'c')
executable('p', 'main.c', link_whole: static_library('a', 'static.c'), link_with: shared_library('b', 'shared.c'),
           dependencies: dependency('zlib'))
END
CC=anyorder-cc exits 0 meson setup by-meson
exits 0 ninja -C by-meson
works by-meson/p

cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.21)
project(p C)
add_library(a STATIC static.c)
add_library(b SHARED shared.c)
add_library(p::b ALIAS b)
target_link_libraries(a PUBLIC p::b)
add_executable(p main.c)
target_link_libraries(p PRIVATE a z)
if(CMAKE_PREFIX_PATH)
    find_package(anyorder REQUIRED)
    anyorder_add_program(p)
endif()
END
CC=anyorder-cc exits 0 cmake -B by-variable
CC=gcc exits 0 cmake -B by-function -G Ninja "-DCMAKE_PREFIX_PATH=$scratch/prefix"
for folder in by-variable by-function; do
    exits 0 cmake --build $folder
    works $folder/p
done
