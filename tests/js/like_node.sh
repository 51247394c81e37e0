#!/usr/bin/env bash
# The simulated APIs print what Node's do, and the reducer examples have the same digests under Node.
# shellcheck source=../js/lib.sh
source "$ROOT/tests/js/lib.sh"

(($(node -p 'parseInt(process.versions.node)') >= 18)) || skip "Node is too old for fetch"
export NODE_PATH=/usr/share/nodejs
cp "$HERE/like_node.js" like_node.mjs
exits 0 node --input-type=module -e 'await (await import("./like_node.mjs")).default(); process.exit()'
expected=$(<stdout)
says '["done"]'
handler_model 'await (await import("./like_node.mjs")).default();'
exits 0 anyorder run model.js --trace --json
diff <(echo "$expected") <(printed) >&2 || fail "Node printed something else"

# A log has a checkpoint after each command, which holds the state that the digest is made of.
cp -r "$ROOT"/model/{garden,cart} .
esbuild cart/cart.js --bundle --platform=node --log-level=error >cart.cjs
for workload in 1 2 3 4 5 6; do
    exits 0 anyorder run garden/garden.js --workload $workload --write-log "garden-$workload.jsonl"
    exits 0 anyorder run cart/reducer.js --workload $workload --write-log "cart-$workload.jsonl"
done
exits 0 node "$HERE/under_node.js" garden-*.jsonl cart-*.jsonl
(($(<stdout) > 100)) || fail "too few digests were compared"
sed -i 's/SEED_PRICE = 2/SEED_PRICE = 3/' garden/garden.html
exits 1 node "$HERE/under_node.js" garden-*.jsonl
