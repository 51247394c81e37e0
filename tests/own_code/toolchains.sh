#!/usr/bin/env bash
# A user's project under other flags, linkers and C++ libraries.
# shellcheck source=../own_code/guard.sh
source "$ROOT/tests/own_code/guard.sh"

has_engine legacy libfuzzer || skip "there are no sanitizers"
exits 0 cmake --install "$BUILD" --prefix prefix
mkdir 'my project'
cp "$ROOT"/tests/own_code/cases/{cases.h,model.c,calls.c,calls.cpp} 'my project'
cat >'my project/CMakeLists.txt' <<'C'
cmake_minimum_required(VERSION 3.20)
project(p C CXX)
find_package(anyorder REQUIRED)
set(CMAKE_CXX_STANDARD 17)
add_compile_definitions(_GNU_SOURCE)
function(add_model name linker source)
    anyorder_add_model(${name} SOURCES model.c NODE_SOURCES ${source} LIBRARIES m ${ARGN})
    target_link_options(${name} PRIVATE -fuse-ld=${linker})
endfunction()
add_library(llvm-library INTERFACE)
target_compile_options(llvm-library INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-stdlib=libc++>)
target_link_options(llvm-library INTERFACE -stdlib=libc++)
add_model(gnu mold calls.cpp)
add_model(llvm gold calls.cpp llvm-library)
# The compiler has made fortified calls in these.
add_model(compiled bfd calls.o)
add_model(archived bfd libcalls.a)
# The model has its own copies of the library's inline functions.
add_library(eraser STATIC eraser.cpp)
anyorder_add_model(inline SOURCES model.c copies.cpp NODE_SOURCES node.cpp LIBRARIES eraser)
target_link_options(inline PRIVATE -fuse-ld=mold)
add_library(whole STATIC calls.c)
anyorder_add_model(whole-archive SOURCES model.c NODE_SOURCES forward.c LIBRARIES -Wl,--whole-archive whole -Wl,--no-whole-archive m)
target_compile_definitions(whole PRIVATE perform=perform_there)
C
(
    cd 'my project' || exit
    echo '#include <cstdio>
        struct Eraser { Eraser() { std::remove("victim"); } };
        void erase();' >eraser.h
    printf '#include "eraser.h"\nvoid erase() { Eraser(); }\n' >eraser.cpp
    printf '#include "eraser.h"\n[[clang::optnone]] void never_called() { Eraser(); }\n' >copies.cpp
    printf '#include "eraser.h"\nextern "C" void perform(const char *) { erase(); }\n' >node.cpp
    echo 'void perform_there(const char *name); void perform(const char *name) { perform_there(name); }' >forward.c
)
gcc -O2 -D_GNU_SOURCE -D_FORTIFY_SOURCE=2 -c 'my project/calls.c' -o 'my project/calls.o'
ar rc 'my project/libcalls.a' 'my project/calls.o'

configure() {
    exits 0 env CC=clang CXX=clang++ cmake -S 'my project' -B build -DCMAKE_PREFIX_PATH="$PWD/prefix" "$@"
    tr -s ' \n' ' ' <stderr >>stdout
}
# Its runtime is missing, as far as the probe can tell.
mkdir no-runtime
ln -s "$(clang -print-resource-dir)/include" no-runtime
configure -DCMAKE_C_FLAGS="-resource-dir=$PWD/no-runtime"
says 'models get the random engine only' libclang_rt 'tried again at the next configure'
configure -DCMAKE_C_FLAGS='-Wall -Wextra -Werror'
never_says 'random engine only'
[[ -d build/CMakeFiles/gnu-libfuzzer.dir ]] || fail "there is no libFuzzer target"

# One build of each model is enough for the rest.
configure -DANYORDER_HAS_LIBFUZZER=OFF
exits 0 cmake --build build
says 'anyorder_add_model(compiled): node code names' 'syscall(), truncate64(), unlinkat()' 'std::thread::join() (_ZNSt6thread4joinEv)'

for model in compiled archived; do
    exits 0 build/$model run --set case=ordinary
    refuses build/$model unlinkat 'A called unlinkat()'
    refuses build/$model dprintf 'A called dprintf()'
done
refuses build/inline any 'A called remove()'
refuses build/whole-archive unlinkat 'A called perform_there()'
for model in gnu llvm; do
    exits 0 build/$model run --set case=ordinary
    says 'caught 3'
    exits 0 env TZ=XYZ-9 LC_ALL=C.UTF-8 build/$model run --set case=clocks
    exits 2 build/$model run --set case=sleep
    says 'A cannot wait or sleep here'
    refuses build/$model fstream 'files are'
    refuses build/$model filesystem 'files are'
    refuses build/$model thread 'threads are'
    refuses build/$model random_device 'A called std::random_device'
done
