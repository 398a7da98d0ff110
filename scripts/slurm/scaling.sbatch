#!/usr/bin/env bash
# Times a run on 1, 2, 4, ... GPUs, up to the whole job, or on the counts in TESSERA_RANKS. plot-scaling draws FOLDER.
# strong: one system for all counts. weak: a system for each, with {ranks} in place of the count in its files' names.
# benchmarks/make-systems writes systems for both.
# Usage: sbatch [SBATCH_OPTION...] scaling.sbatch strong|weak FOLDER -p TOPOLOGY -c COORDINATES -f PARAMETERS ...
#SBATCH --job-name=tessera-scaling
#SBATCH --nodes=1
# Keep these two equal. --gpus-per-task would hide the other GPUs from a rank, which can block direct copies.
#SBATCH --gpus-per-node=4
#SBATCH --ntasks-per-node=4
# A rank has up to four busy threads, and Slurm may count a core as two CPUs. They come from the sockets of the GPUs.
#SBATCH --cpus-per-task=4
#SBATCH --gres-flags=enforce-binding
# Ranks take the GPUs in order, so they must take the sockets in order too.
#SBATCH --distribution=block:block
#SBATCH --time=0:30:00
#SBATCH --no-requeue
set -euo pipefail

refuse() {
  echo "scaling.sbatch: $1" >&2
  exit 2
}

[[ $# -gt 2 && $1 =~ ^(strong|weak)$ && $2 != -* ]] || refuse "give strong or weak, a new folder, and Tessera's options"
kind=$1 folder=$2
options=("${@:3}")
placeholder='{ranks}'
if [[ $kind == weak && ${options[*]} != *"$placeholder"* ]]; then
  refuse "weak scaling needs a system for each count: write, for example, -p water{ranks}.top -c water{ranks}.gro"
elif [[ $kind == strong && ${options[*]} == *"$placeholder"* ]]; then
  refuse "strong scaling takes one system: remove {ranks}, or choose weak"
fi
# A production run's parameters would keep the first count busy for days.
[[ " ${options[*]}" == *" --max-hours"* ]] || options+=(--max-hours 0.05)

per_node=$SLURM_NTASKS_PER_NODE
total=$((per_node * SLURM_JOB_NUM_NODES))
read -ra counts <<<"${TESSERA_RANKS:-}"
if ((${#counts[@]} == 0)); then
  # Doubling the GPUs up to one node, and then the nodes.
  for ((ranks = 1; ranks < per_node; ranks *= 2)); do counts+=("$ranks"); done
  for ((ranks = per_node; ranks < total; ranks *= 2)); do counts+=("$ranks"); done
  counts+=("$total")
fi
for ranks in "${counts[@]}"; do
  [[ $ranks =~ ^[1-9][0-9]*$ && $ranks -le $total ]] || refuse "TESSERA_RANKS: $ranks is not a count from 1 to $total"
done
mkdir -- "$folder" || refuse "name a new folder, inside one that exists"

failed=()
for ranks in "${counts[@]}"; do
  echo "== Ranks: $ranks"
  nodes=$(((ranks + per_node - 1) / per_node))
  srun --mpi="${SLURM_MPI_TYPE:-pmix}" --cpus-per-task="$SLURM_CPUS_PER_TASK" --cpu-bind=cores --kill-on-bad-exit \
    --nodes="$nodes" --ntasks="$ranks" --ntasks-per-node=$(((ranks + nodes - 1) / nodes)) \
    tessera run "${options[@]//"$placeholder"/$ranks}" -o "$folder/$kind-$ranks" || failed+=("$ranks")
done

if ((${#failed[@]} > 0)); then
  echo "scaling.sbatch: the runs on these numbers of ranks failed: ${failed[*]}" >&2
  exit 1
fi
