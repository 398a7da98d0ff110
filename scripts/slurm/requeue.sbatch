#!/usr/bin/env bash
# A run that outlasts the time limit: the job goes back into the queue until the run has finished.
# Usage: sbatch [SBATCH_OPTION...] requeue.sbatch -p TOPOLOGY -c COORDINATES -f PARAMETERS -o PREFIX [OPTION...]
#SBATCH --job-name=tessera
#SBATCH --nodes=1
# Keep these two equal. --gpus-per-task would hide the other GPUs from a rank, which can block direct copies.
#SBATCH --gpus-per-node=1
#SBATCH --ntasks-per-node=1
# A rank has up to four busy threads, and Slurm may count a core as two CPUs. They come from the sockets of the GPUs.
#SBATCH --cpus-per-task=4
#SBATCH --gres-flags=enforce-binding
# Ranks take the GPUs in order, so they must take the sockets in order too.
#SBATCH --distribution=block:block
#SBATCH --time=4:00:00
# On this signal, Tessera writes a checkpoint and stops.
#SBATCH --signal=USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

fail() {
  echo "requeue.sbatch: $2" >&2
  exit "$1"
}

prefix='' previous=''
for word in "$@"; do
  [[ $word != --overwrite ]] || fail 2 "with --overwrite, every turn would start from step 0; delete the outputs first"
  [[ $previous != -o ]] || prefix=$word
  previous=$word
done
[[ -n $prefix ]] || fail 2 "name the outputs with -o PREFIX"

summary_value() {
  [[ -f $prefix.summary.json && $(<"$prefix.summary.json") =~ \"$1\":\ *([a-z0-9]+) ]] || return 0
  echo "${BASH_REMATCH[1]}"
}

steps_before=$(summary_value steps)
# A run that fails ends the job here, with its status.
srun --mpi="${SLURM_MPI_TYPE:-pmix}" --cpus-per-task="$SLURM_CPUS_PER_TASK" --cpu-bind=cores --kill-on-bad-exit \
  tessera run "$@"
steps=$(summary_value steps)

if [[ $(summary_value finished) == true ]]; then
  echo "Finished at step $steps."
elif ((${steps:-0} > ${steps_before:-0})); then
  echo "Stopped at step $steps; going back into the queue."
  scontrol requeue "$SLURM_JOB_ID"
else
  fail 1 "this turn got no further than step ${steps_before:-0}; raise --time or --max-hours, and submit again"
fi
