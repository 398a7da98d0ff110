#!/usr/bin/env bash
# Checks a cluster: forces on many ranks must match those on one, and every transport must give the same bits.
# It then measures the links, and sets the real scaling beside the prediction for them.
# TESSERA_TRANSPORTS replaces "mpi nccl peer" and any gin, and TESSERA_STEPS the 1000 steps of each run.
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
steps=${TESSERA_STEPS:-1000}
per_node=$SLURM_NTASKS_PER_NODE
((per_node * SLURM_JOB_NUM_NODES > 1)) || refuse "one rank uses no transport; ask for two or more"
mkdir -- "$folder" || refuse "name a new folder, inside one that exists"

# Usage: start NODES RANKS_PER_NODE COMMAND...
start() {
  srun --mpi="${SLURM_MPI_TYPE:-pmix}" --cpus-per-task="$SLURM_CPUS_PER_TASK" --cpu-bind=cores --kill-on-bad-exit \
    --nodes="$1" --ntasks=$(($1 * $2)) --ntasks-per-node="$2" "${@:3}"
}

launch() { start "$1" "$2" tessera "${@:3}" "${options[@]}" >>"$folder/output.txt"; }

# Usage: check DESCRIPTION COMMAND...
check() {
  local detail verdict=PASS
  detail=$("${@:2}") || verdict=FAIL
  echo "$verdict $1${detail:+: $detail}" | tee -a -- "$folder/report.txt"
  [[ $verdict == PASS ]]
}

forces_match() {
  paste -- "$1.forces" "$2.forces" | LC_ALL=C awk -v limit=$force_limit '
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
  launch "$nodes" "$per_node" run -o "$prefix" --seed 1 --steps "$steps" --transport "$transport" "${@:4}" || return 1
  # A run that fell back to another transport, or to separate ranks, would prove nothing.
  for expected in '"finished":true' "\"transport\":\"$transport\"" "\"ranks\":$((nodes * per_node))"; do
    [[ $(summary_of "$prefix") == *"$expected"[,\}]* ]] || { echo "its summary lacks $expected" && return 1; }
  done
  launch "$nodes" "$per_node" energy --forces "$prefix.forces" --transport "$transport" "${@:4}"
}

# Usage: check_layout NODES NAME REFERENCE LAYOUT_OPTION...
check_layout() {
  local nodes=$1 kind=$2 reference=$folder/$3 layout=("${@:4}") transport name prefix first=''
  for transport in "${transports[@]}"; do
    name=${nodes}x$per_node-$kind-$transport
    prefix=$folder/$name
    check "$name runs" simulate "$prefix" "$nodes" "$transport" "${layout[@]}" || continue
    check "$name has the forces of one rank" forces_match "$reference" "$prefix" || true
    if [[ -n $first ]]; then
      check "$name has the bits of $first" same_bits "$folder/$first" "$prefix" || true
    else
      first=$name
      # The bits belong to a layout, so the other transports must not choose a grid of their own.
      layout+=(--grid "$(summary_of "$prefix" | sed -E 's/.*"grid":\[([0-9]+),([0-9]+),([0-9]+)\].*/\1x\2x\3/')")
    fi
  done
}

# Usage: time_and_predict NODES RANKS_PER_NODE
time_and_predict() {
  local prefix=$folder/scaling/$(($1 * $2)) transport
  launch "$1" "$2" run -o "$prefix" --steps $((20 * steps)) --max-hours 0.02 --pme-ranks 0 || return
  transport=$(summary_of "$prefix" | sed -E 's/.*"transport":"([a-z-]+)".*/\1/')
  start "$1" "$2" tessera_replay "${options[@]}" --transport "$transport" --ranks-per-node "$2" \
    --links "$folder/scaling/links.json" >"$prefix.prediction.json" || rm -- "$prefix.prediction.json"
}

report_scaling() {
  local plot count
  mkdir -- "$folder/scaling"
  start "$SLURM_JOB_NUM_NODES" "$per_node" tessera_links | tee -- "$folder/scaling/links.json" || return
  # Doubling the GPUs up to one node, and then the nodes.
  for ((count = 1; count < per_node; count *= 2)); do time_and_predict 1 "$count"; done
  for ((count = 1; count < SLURM_JOB_NUM_NODES; count *= 2)); do time_and_predict "$count" "$per_node"; done
  time_and_predict "$SLURM_JOB_NUM_NODES" "$per_node"
  plot=$(dirname -- "$(realpath -- "$(command -v tessera_replay)")")/../share/tessera/plot-scaling
  "$plot" -o "$folder/scaling.svg" -- "$folder/scaling" | tee -- "$folder/scaling.txt"
}

# Status 2 says that the build or the network has none; killing the other ranks would hide it. Any other failure is for
# the checks to report.
may_have_gin() {
  start "$SLURM_JOB_NUM_NODES" "$per_node" --kill-on-bad-exit=0 tessera energy --transport gin "${options[@]}" \
    >>"$folder/output.txt" || (($? != 2))
}

two_levels=(--pme-ranks 0 --pme-exchange two-level)
check "one rank gives forces" launch 1 1 energy --forces "$folder/one-rank.forces" || exit 1
for nodes in $(printf '%s\n' 1 "$SLURM_JOB_NUM_NODES" | uniq); do
  ((nodes * per_node > 1)) || continue
  if ((nodes > 1)) && [[ -z ${TESSERA_TRANSPORTS:-} ]] && may_have_gin; then transports+=(gin); fi
  check_layout "$nodes" pme0 one-rank --pme-ranks 0 --pme-exchange slabs
  check_layout "$nodes" pme1 one-rank --pme-ranks 1
  # The default between nodes is another approximation, with a reference of its own.
  if ((nodes > 1)) && check "one rank gives forces with two levels" \
    launch 1 1 energy --forces "$folder/two-level.forces" "${two_levels[@]}"; then
    check_layout "$nodes" two-level two-level "${two_levels[@]}"
  fi
done
report_scaling || echo "The report of the scaling is incomplete, which fails no check." >&2

if grep --quiet ^FAIL -- "$folder/report.txt"; then
  echo "Not accepted: see the lines with FAIL." >&2
  exit 1
fi
echo "Accepted."
