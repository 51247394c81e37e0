#!/usr/bin/env bash
# The correct mahjong raises no alarm, though every fault fires and every "sometimes" is reached.
# shellcheck source=../bench/bench.sh
source "$ROOT/tests/bench/bench.sh"

exits 0 "$BIN/mahjong" fuzz --engine random --seed 1 --runs 5000000 --jobs "$(nproc)" --require-reached
sed 's/^/    /' stdout
