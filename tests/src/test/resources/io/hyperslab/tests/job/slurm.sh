#!/bin/bash
# slurm.sh FOLDER SCRIPT: runs a script beside a Slurm of one node. Start it as the first process of
# new process, network and host name namespaces: then the daemons see only a loopback of their own,
# and end with it.
set -euo pipefail
state=$1
ip link set lo up
# The C library resolves no IPv4 address for Slurm while 127.0.0.1 is the only one.
ip address add 127.0.0.2/8 dev lo
hostname localhost
mungekey --create --keyfile "$state/munge.key"
munged --foreground --force --key-file "$state/munge.key" --socket "$state/munge.socket" \
  --pid-file "$state/munge.pid" --seed-file "$state/munge.seed" 2>"$state/munge.log" &
export SLURM_CONF=$state/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state
SlurmdSpoolDir=$state
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES
END
until [[ -S $state/munge.socket ]]; do sleep 0.1; done
slurmctld -D >"$state/slurmctld.log" 2>&1 &
slurmd -D >"$state/slurmd.log" 2>&1 &
trap 'tail -n 20 "$state"/*.log >&2' ERR
timeout 30 bash -c 'until sinfo --noheader --format=%t | grep -qx idle; do sleep 0.2; done'
timeout 100 bash -euo pipefail -c "$2"
