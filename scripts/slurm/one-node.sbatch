#!/usr/bin/env bash
# One run on the GPUs of one node. Submit it again to go on from the checkpoint.
# Usage: sbatch [SBATCH_OPTION...] one-node.sbatch -p TOPOLOGY -c COORDINATES -f PARAMETERS -o PREFIX [OPTION...]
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
set -euo pipefail

srun --mpi="${SLURM_MPI_TYPE:-pmix}" --cpus-per-task="$SLURM_CPUS_PER_TASK" --cpu-bind=cores --kill-on-bad-exit \
  tessera run "$@"
