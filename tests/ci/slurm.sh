#!/usr/bin/env bash
# Runs scripts/slurm against a one-node Slurm of its own on loopback. It is optional: run it as root, after scripts/build.
ROOT=$(cd "$(dirname "$0")/../.." && pwd)
BIN=$ROOT/build/bin
# shellcheck source=../campaign/campaigns.sh
source "$ROOT/tests/campaign/campaigns.sh"

((EUID == 0)) || skip "slurmd needs root"
"$ROOT/scripts/packages" test slurm
chmod 755 .
mkdir state spool
head -c 128 /dev/urandom >munge.key
chmod 600 munge.key
export SLURM_CONF=$scratch/slurm.conf
cat >slurm.conf <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmctldPort=16817
SlurmdPort=16818
AuthInfo=socket=$scratch/munge.socket
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=localhost Default=YES
CONF

daemons=()
trap 'kill "${daemons[@]}"; wait; rm -rf "$scratch"' EXIT
munged --foreground --force --key-file munge.key --socket "$scratch/munge.socket" --pid-file munge.pid --seed-file munge.seed 2>munge.log &
daemons+=($!)
await test -S munge.socket
slurmctld -D 2>slurmctld.log &
daemons+=($!)
slurmd -D -N localhost 2>slurmd.log &
daemons+=($!)
is_idle() { [[ "$(sinfo -h -o %T 2>/dev/null)" == idle && -z "$(squeue -h)" ]]; }
await is_idle

for total in 6000 12000; do
    exits 0 env CPUS=1 "$ROOT/scripts/slurm" 3 'the campaign' "$BIN/mahjong" --set bug=two-channels --runs 2000
    await is_idle
    same "$(jq -c '[.runs, (.failures | map(.property) | unique), .missing_shards]' 'the campaign/merged/report.json')" \
        "[$total,[\"settlement\"],null]"
done
is_whole "$BIN/mahjong" 'the campaign/merged'
echo "three shards ran under $(sinfo --version), were merged, and resumed"
