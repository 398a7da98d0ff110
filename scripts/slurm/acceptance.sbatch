#!/usr/bin/env bash
# Checks a cluster: forces on many ranks must match those on one, and every transport must give the same bits.
# TESSERA_TRANSPORTS replaces "mpi nccl peer", and TESSERA_STEPS the 1000 steps of each run.
# Usage: sbatch [SBATCH_OPTION...] acceptance.sbatch FOLDER -p TOPOLOGY -c COORDINATES -f PARAMETERS [OPTION...]
#SBATCH --job-name=tessera-acceptance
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

# The relative RMS difference that rounding in mixed precision stays below.
force_limit=5e-5

refuse() {
  echo "acceptance.sbatch: $1" >&2
  exit 2
}

[[ $# -gt 1 && $1 != -* ]] || refuse "give a new folder, and then Tessera's options"
folder=$1
options=("${@:2}")
[[ " ${options[*]}" == *" --device"* ]] || options+=(--device gpu)
read -ra transports <<<"${TESSERA_TRANSPORTS:-mpi nccl peer}"
per_node=$SLURM_NTASKS_PER_NODE
((per_node * SLURM_JOB_NUM_NODES > 1)) || refuse "one rank uses no transport; ask for two or more"
mkdir -- "$folder" || refuse "name a new folder, inside one that exists"

# Usage: launch NODES RANKS_PER_NODE TESSERA_ARGUMENT...
launch() {
  srun --mpi="${SLURM_MPI_TYPE:-pmix}" --cpus-per-task="$SLURM_CPUS_PER_TASK" --cpu-bind=cores --kill-on-bad-exit \
    --nodes="$1" --ntasks=$(($1 * $2)) --ntasks-per-node="$2" tessera "${@:3}" "${options[@]}" >>"$folder/output.txt"
}

# Usage: check DESCRIPTION COMMAND...
check() {
  local detail verdict=PASS
  detail=$("${@:2}") || verdict=FAIL
  echo "$verdict $1${detail:+: $detail}" | tee -a -- "$folder/report.txt"
  [[ $verdict == PASS ]]
}

forces_match_one_rank() {
  paste -- "$folder/one-rank.forces" "$1.forces" | LC_ALL=C awk -v limit=$force_limit '
    NF != 6 || tolower($0) ~ /nan|inf/ { broken = 1 }
    { for (i = 1; i <= 3; i++) { error += ($i - $(i + 3)) ^ 2; norm += $i ^ 2 } }
    END {
      if (broken || norm == 0) { print "the forces are incomplete or not numbers"; exit 1 }
      printf "relative RMS difference %.1e, limit %.0e\n", sqrt(error / norm), limit
      exit sqrt(error / norm) > limit
    }'
}

same_bits() {
  local suffix
  for suffix in forces energy.csv gro rst7; do
    [[ ! -e $1.$suffix ]] || cmp -- "$1.$suffix" "$2.$suffix" 2>&1 || return 1
  done
}

summary_of() { tr -d ' \n' <"$1.summary.json"; }

# Usage: simulate PREFIX NODES TRANSPORT LAYOUT_OPTION...
simulate() {
  local prefix=$1 nodes=$2 transport=$3 expected
  launch "$nodes" "$per_node" run -o "$prefix" --seed 1 --steps "${TESSERA_STEPS:-1000}" \
    --transport "$transport" "${@:4}" || return 1
  # A run that fell back to another transport, or to separate ranks, would prove nothing.
  for expected in '"finished":true' "\"transport\":\"$transport\"" "\"ranks\":$((nodes * per_node))"; do
    [[ $(summary_of "$prefix") == *"$expected"[,\}]* ]] || { echo "its summary lacks $expected" && return 1; }
  done
  launch "$nodes" "$per_node" energy --forces "$prefix.forces" --transport "$transport" "${@:4}"
}

check_layout() {
  local nodes=$1 pme_ranks=$2 transport name prefix first=''
  local layout=(--pme-ranks "$pme_ranks")
  for transport in "${transports[@]}"; do
    [[ $transport != peer || $nodes == 1 ]] || continue
    name=${nodes}x$per_node-pme$pme_ranks-$transport
    prefix=$folder/$name
    check "$name runs" simulate "$prefix" "$nodes" "$transport" "${layout[@]}" || continue
    check "$name has the forces of one rank" forces_match_one_rank "$prefix" || true
    if [[ -n $first ]]; then
      check "$name has the bits of $first" same_bits "$folder/$first" "$prefix" || true
    else
      first=$name
      # The bits belong to a layout, so the other transports must not choose a grid of their own.
      layout+=(--grid "$(summary_of "$prefix" | sed -E 's/.*"grid":\[([0-9]+),([0-9]+),([0-9]+)\].*/\1x\2x\3/')")
    fi
  done
}

check "one rank gives forces" launch 1 1 energy --forces "$folder/one-rank.forces" || exit 1
for pme_ranks in 0 1; do
  ((per_node == 1)) || check_layout 1 $pme_ranks
  ((SLURM_JOB_NUM_NODES == 1)) || check_layout "$SLURM_JOB_NUM_NODES" $pme_ranks
done

if grep --quiet ^FAIL -- "$folder/report.txt"; then
  echo "Not accepted: see the lines with FAIL." >&2
  exit 1
fi
echo "Accepted."
