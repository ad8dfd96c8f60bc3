#!/usr/bin/env bash
# Run a command beside a private one-node Slurm, in a scratch folder. The cluster has its own
# network, mounts and processes, so it cannot reach a real one, and ends when the command does.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin
MINUTES=20

stop() {
    echo "$1" >&2
    exit 2
}

isolate() {
    local tool apart=(unshare --net --mount --uts --ipc --pid --mount-proc --kill-child)
    for tool in slurmctld slurmd sbatch munged mungekey ip unshare; do
        command -v $tool >/dev/null ||
            stop "The Slurm test needs $tool. On Debian: apt-get install slurm-wlm munge iproute2"
    done
    [ "$(id -u)" = 0 ] || stop "The Slurm test needs root, to make namespaces. Run it with sudo."
    "${apart[@]}" true || stop "The Slurm test cannot make namespaces. A container must be privileged."

    scratch=$(mktemp -d)
    # unshare ignores gentler signals. Killing it ends every process in the namespace.
    trap 'kill -KILL $(jobs -p) 2>/dev/null || true; wait; rm -rf "$scratch"' EXIT
    export -f stop start_cluster
    "${apart[@]}" bash -euc 'cd "$1"; start_cluster; timeout --verbose "${@:2}"' \
        - "$scratch" ${MINUTES}m "$@" &
    wait $!
}

start_cluster() {
    unset "${!SLURM@}" "${!SBATCH_@}" "${!SQUEUE_@}" "${!SRUN_@}"
    mount -t tmpfs -o mode=755 tmpfs /etc/slurm
    mount -t tmpfs -o mode=755 tmpfs /run
    hostname localhost
    ip link set lo up
    # Slurm resolves no address at all on a host whose only one is 127.0.0.1.
    ip address add 127.0.0.2/8 dev lo

    mkdir /run/munge /run/slurmctld /run/slurmd
    mungekey --create --keyfile /run/munge/key
    munged --key-file /run/munge/key --log-file /run/munge/log --seed-file /run/munge/seed
    cat >/etc/slurm/slurm.conf <<CONF
ClusterName=private
SlurmctldHost=localhost(127.0.0.1)
StateSaveLocation=/run/slurmctld
SlurmdSpoolDir=/run/slurmd
SlurmctldLogFile=/run/slurmctld.log
SlurmdLogFile=/run/slurmd.log
JobCompType=jobcomp/filetxt
JobCompLoc=$PWD/finished-jobs.txt
MailProg=/bin/true
MinJobAge=3600
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4 RealMemory=8000
PartitionName=all Nodes=localhost Default=YES
CONF
    slurmctld
    slurmd
    for _ in {1..30}; do
        [ "$(sinfo --noheader --format %T)" = idle ] && return
        sleep 1
    done
    tail /run/slurmctld.log /run/slurmd.log >&2
    stop "The private Slurm did not start."
}

isolate "$@"
