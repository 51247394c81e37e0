#!/usr/bin/env bash
# The diagnoses of libraft 0.15.0 hold: honest replies cure the seeds that the README blames on replies, and no other.
# shellcheck source=lib.sh
source "$ROOT/tests/support/lib.sh"

raft=$BIN/raft
seeds=$ROOT/corpus/raft/regressions

# replay_unpinned STATUS SEED FLAG...
replay_unpinned() {
    grep -v '^expect' "$seeds/$2.order" >seed.order
    exits "$1" "$raft" replay seed.order --json "${@:3}"
}

for seed in false-match-disagree false-match-shutdown false-match-stuck; do
    replay_unpinned 1 "$seed" --strict
    replay_unpinned 0 "$seed" --set experiment=honest-replies
done
for seed in reply-to-nobody old-term-commit; do
    replay_unpinned 1 "$seed" --strict --set experiment=honest-replies
done

# With server1 out of the way, the new leader overwrites on server2 the entry that server1 has applied.
{
    grep -v '^expect' "$seeds/old-term-commit.order"
    echo 'cut server1 from * at 543ms for 57ms'
} >overwritten.order
exits 1 "$raft" replay overwritten.order --strict --json
json_is '.failures[0].property' 'committed entries survive'

# With a scenario named, `check` replays every pin, but searches that scenario alone.
exits 0 "$raft" check --corpus "$ROOT/corpus" --scenario steady --engine random --seed 1 --runs 2000 --json
json_is '[(.known | length), (.scenarios | keys[])] | join(" ")' '5 steady'

# finds SCENARIO PROPERTIES MOST_FAULTS: the default search does, with one of the pinned failures.
finds() {
    exits 1 "$raft" fuzz --scenario "$1" --seed 1 --runs 500000 --json
    json_is ".failures[0] | (.property | test(\"^($2)$\")) and .faults > 0 and .faults <= $3" true
    exits 1 "$raft" replay "$(json '.failures[0].file')" --strict
}
finds network 'the same command at each index|no server shuts itself down' 4
finds slow-disk 'messages go to known servers' 2
