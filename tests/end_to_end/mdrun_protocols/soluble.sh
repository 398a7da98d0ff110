#!/bin/bash
# A peptide in water, in four stages. Only the word before mdrun differs between the two engines.
set -euo pipefail

gmx grompp -f em.mdp -c conf.gro -p topol.top -o em.tpr
gmx mdrun -v -deffnm em -nt 1

gmx grompp -f nvt.mdp -c em.gro -r em.gro -p topol.top -o nvt.tpr
gmx mdrun -deffnm nvt -nt 1 -nb cpu

gmx grompp -f npt.mdp -c nvt.gro -r nvt.gro -t nvt.cpt -p topol.top -o npt.tpr
gmx mdrun -deffnm npt -ntmpi 1 -ntomp 1 -nb cpu -pin off

gmx grompp -f md.mdp -c npt.gro -t npt.cpt -p topol.top -o md.tpr
gmx mdrun -deffnm md -nt 1 -nb cpu -cpi md.cpt -maxh 1
gmx convert-tpr -s md.tpr -extend 0.04 -o longer.tpr
gmx mdrun -deffnm md -nt 1 -nb cpu -s longer.tpr -cpi md.cpt
