#!/usr/bin/env bash
# Mistakes in a call of anyorder_add_model() stop the build, and say what to do.
# shellcheck source=lib.sh
source "$ROOT/tests/support/lib.sh"

exits 0 cmake --install "$BUILD" --prefix prefix
cat >model.c <<'C'
#include <anyorder/isolate.h>
void ao_wrap_pay(void) {}
#ifdef EXTRA
void ao_wrap_refund(void) {}
#endif
static void setup(ao_world *world) { ISOLATE(ao_add_node(world, "A")); }
AO_MODEL("m", .setup = setup);
C
echo 'void pay(void) {}' >good.c
echo '_Thread_local int depth; void pay(void) { depth++; }' >local.c
cat >CMakeLists.txt <<'C'
cmake_minimum_required(VERSION 3.20)
project(m C)
find_package(anyorder REQUIRED)
enable_testing()
anyorder_add_model(good SOURCES model.c NODE_SOURCES good.c WRAP pay DEFINITIONS ISOLATE=ao_isolate REGRESSIONS "seeds [1]")
anyorder_add_model(shared SOURCES model.c NODE_SOURCES good.c WRAP pay DEFINITIONS ISOLATE=)
anyorder_add_model(unwritten SOURCES model.c NODE_SOURCES good.c WRAP pay send DEFINITIONS ISOLATE=ao_isolate)
anyorder_add_model(unlisted SOURCES model.c NODE_SOURCES good.c WRAP pay DEFINITIONS ISOLATE=ao_isolate EXTRA)
anyorder_add_model(unknown SOURCES model.c NODE_SOURCES good.c WRAP pay refund DEFINITIONS ISOLATE=ao_isolate EXTRA)
anyorder_add_model(hidden SOURCES model.c NODE_SOURCES good.c WRAP pay EXPOSE total DEFINITIONS ISOLATE=ao_isolate)
anyorder_add_model(local SOURCES model.c NODE_SOURCES local.c WRAP pay DEFINITIONS ISOLATE=ao_isolate)
C
mkdir 'seeds [1]'
printf 'anyorder 1\nmodel m\n' >'seeds [1]/quiet.order'
exits 0 env CC=gcc cmake -S . -B build -G Ninja -DCMAKE_PREFIX_PATH="$PWD/prefix"
says 'models get the random engine only'
touch build/good-libfuzzer
exits 0 cmake --build build --target good
[[ ! -e build/good-libfuzzer ]] || fail "an engine from an earlier build is still there"
exits 0 ctest --test-dir build --show-only
says good/quiet

refused() {
    exits 1 cmake --build build --target "$1"
    tr -s ' \n' ' ' <stdout >stderr
    says "$2"
}
refused shared 'the model never calls ao_isolate()'
refused unwritten 'WRAP names send, but the model defines no ao_wrap_send'
refused unlisted 'the model defines ao_wrap_refund, which nothing will call until WRAP names refund'
refused unknown 'WRAP names refund, but the node sources neither define nor call'
refused hidden 'EXPOSE names total, but'
refused local 'the thread-local variable depth'
