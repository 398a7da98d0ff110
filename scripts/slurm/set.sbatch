#!/usr/bin/env bash
# A set of simulations on any number of GPUs: each rank runs its share of them side by side. Submit it again to go on.
# Usage: sbatch [SBATCH_OPTION...] set.sbatch run|mdrun|pmemd OPTION...
#SBATCH --job-name=tessera-set
#SBATCH --nodes=1
# Keep these two equal: one rank for each GPU, however many simulations there are.
#SBATCH --gpus-per-node=1
#SBATCH --ntasks-per-node=1
# One thread feeds the GPU and another writes, and Slurm may count a core as two CPUs.
#SBATCH --cpus-per-task=4
#SBATCH --gres-flags=enforce-binding
# Ranks take the GPUs in order, so they must take the sockets in order too.
#SBATCH --distribution=block:block
#SBATCH --time=4:00:00
# On this signal, every simulation writes a checkpoint and stops.
#SBATCH --signal=USR1@180
set -euo pipefail

srun --mpi="${SLURM_MPI_TYPE:-pmix}" --cpus-per-task="$SLURM_CPUS_PER_TASK" --cpu-bind=cores --kill-on-bad-exit \
  tessera "$@"
