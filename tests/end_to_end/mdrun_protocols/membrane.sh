#!/bin/bash
# A slab in water: restraints that weaken, then production in a loop, each part from the checkpoint of the last.
set -euo pipefail

gmx grompp -f em.mdp -o em.tpr -c conf.gro -p topol.top -n index.ndx
gmx mdrun -v -deffnm em -nt 1

previous=em
for stage in equilibrate1 equilibrate2; do
  gmx grompp -f $stage.mdp -o $stage.tpr -c $previous.gro -r em.gro -p topol.top -n index.ndx -maxwarn 2
  gmx mdrun -v -deffnm $stage -nt 1 -nb cpu
  previous=$stage
done

for part in 1 2 3; do
  gmx grompp -f md.mdp -o md$part.tpr -c $previous.gro -t $previous.cpt -p topol.top -n index.ndx
  gmx mdrun -v -deffnm md$part -nt 1 -nb cpu
  previous=md$part
done

printf 'c\nc\nc\n' | gmx trjcat -f md1.xtc md2.xtc md3.xtc -o md.xtc -settime
printf 'c\nc\nc\n' | gmx eneconv -f md1.edr md2.edr md3.edr -o md.edr -settime
cp md1.tpr md.tpr
