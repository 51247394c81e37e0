#!/usr/bin/env bash
# Builds fuzz targets for ClusterFuzzLite or OSS-Fuzz, from the checkout's top. CMake itself reads $CC, $CXX, $CFLAGS
# and $CXXFLAGS, and anyorder_add_model() reads $LIB_FUZZING_ENGINE.
set -euo pipefail
models=(mahjong protocols)

# The targets run in another image, which lacks these libraries: the linker is shown their archives first.
mkdir -p "$WORK/archives"
for library in jansson z; do
    ln -sf "$("$CC" -print-file-name="lib$library.a")" "$WORK/archives"
done

cmake -S .clusterfuzzlite/models -B "$WORK/build" -DMODELS="$(IFS=';' && echo "${models[*]}")" \
    -DCMAKE_EXE_LINKER_FLAGS="-L$WORK/archives"
cmake --build "$WORK/build" --parallel "$(nproc)" --target "${models[@]/%/-fuzzer}"
for model in "${models[@]}"; do
    cp "$WORK/build/$model/$model-fuzzer" "$OUT"
    printf '[libfuzzer]\nmax_len = 1536\nlen_control = 0\nentropic = 0\n' >"$OUT/$model-fuzzer.options"
    (cd "corpus/$model/inputs" && cmake -E tar cf "$OUT/$model-fuzzer_seed_corpus.zip" --format=zip -- *)
done
