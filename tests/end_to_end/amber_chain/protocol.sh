#!/usr/bin/env bash
set -euo pipefail

sander -O -i min.in -p system.prmtop -c system.rst7 -ref system.rst7 -o min.out -r min.rst7
sander -O -i heat.in -p system.prmtop -c min.rst7 -ref min.rst7 -o heat.out -r heat.rst7 -x heat.nc
sander -O -i equilibrate.in -p system.prmtop -c heat.rst7 -o equilibrate.out -r md0.rst7 -x equilibrate.nc
for part in 1 2; do
  sander -O -i production.in -p system.prmtop -c "md$((part - 1)).rst7" -o "md$part.out" -r "md$part.rst7" \
    -x "md$part.nc" -frc "md$part.frc" -e "md$part.en" -inf md.info
  grep -q "Final Performance Info" "md$part.out"
done
