#!/usr/bin/env bash
# Build a small report locally and whole, then redo part of it in shards through the Slurm profile,
# and compare. private-slurm.sh runs this, with `fairroll` and `snakemake` on the PATH.
set -euo pipefail
finished=$PWD/finished-jobs.txt
settings=(samples=200,001 side_samples=100)
sharded=("${settings[@]}" shard_size=1e5)

fail() {
    echo "FAILED: $1" >&2
    exit 1
}

# The private Slurm keeps no accounts, and a failure that is meant need not be tried again.
on_slurm() {
    snakemake "$@" --profile workflow/profiles/slurm --slurm-status-command squeue \
        --slurm-no-account --slurm-init-seconds-before-status-checks 2 --retries 0 \
        --config "${sharded[@]}" >>../slurm.log 2>&1
}

jobs_that() { grep -c "JobState=$1" "$finished" || true; }
unlocked() { flock --nonblock .snakemake/lock true; }

fairroll init report >/dev/null
cd report
trap '[ $? = 0 ] || tail -n 40 ../*.log .snakemake/slurm_logs/*/*.log >&2' EXIT

echo "Building locally, in one shard."
snakemake results --cores all --config "${settings[@]}" >../local.log 2>&1
fairroll verify --update >/dev/null

# Snakemake takes seconds to start each cluster job, so the two studies with most jobs sit out.
studies=(normal snakes narrative mechanics)
tables=()
for study in "${studies[@]}"; do
    rm -r "results/$study"
    tables+=("results/$study/summary.parquet")
done

echo "A job that fails on Slurm must stop the build, say why, and free the folder."
snakemake results/normal/exact.parquet --cores 1 --config "${sharded[@]}" >>../local.log 2>&1
orders=$(stat -c '%n %i %y' .snakemake/orders/*)
echo damaged >results/normal/exact.parquet
on_slurm results/normal/summary.parquet && fail "the build passed with a damaged file."
[ "$(jobs_that FAILED)" = 1 ] || fail "Slurm did not record one failed job."
grep -q "exact.parquet is cut short" results/logs/check_normal.log || fail "no cause was logged."
unlocked || fail "the failed build kept the folder's lock."
rm results/normal/exact.parquet

echo "Building on Slurm, in three shards."
on_slurm "${tables[@]}" &
until [ -d results/snakes ] || [ -z "$(jobs -rp)" ]; do sleep 1; done
unlocked && fail "the build does not hold the folder's lock."
wait $!

made=$(for study in "${studies[@]}"; do ls results/"$study"/{exact,summary,simulated/*}.parquet; done)
steps=$(wc -l <<<"$made")
grep -q 3-of-3 <<<"$made" || fail "nothing was split into shards."
[ "$(jobs_that COMPLETED)" = "$steps" ] || fail "Slurm ran $(jobs_that COMPLETED) of $steps steps."
[ "$(stat -c '%n %i %y' .snakemake/orders/*)" = "$orders" ] || fail "a job planned other orders."
fairroll verify
echo "Passed: $steps jobs went through Slurm, and their counts equal the local ones."
