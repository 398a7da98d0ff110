#!/usr/bin/env bash
# Alanine dipeptide in a small box of water, and the parameters of four short stages.
set -euo pipefail

tleap -f - > leap.out <<'END'
source leaprc.protein.ff14SB
source leaprc.water.tip3p
peptide = sequence { ACE ALA NME }
solvateBox peptide TIP3PBOX 7.0 iso 0.7
saveAmberParm peptide system.prmtop system.rst7
quit
END

cat > min.in <<'END'
Minimise around the held peptide
 &cntrl imin=1, maxcyc=60, ncyc=20, cut=7., ntpr=20, ntr=1, restraintmask=':1-3', restraint_wt=5. /
END
cat > heat.in <<'END'
Heat
 &cntrl nstlim=200, dt=0.002, ntc=2, ntf=2, cut=7., ntt=3, gamma_ln=50., tempi=100., temp0=300., ig=1,
  ntpr=20, ntwx=50, ntr=1, restraintmask=':1-3', restraint_wt=5., nmropt=1 /
 &wt type='TEMP0', istep1=0, istep2=100, value1=100., value2=300. /
 &wt type='TEMP0', istep1=101, istep2=200, value1=300., value2=300. /
 &wt type='END' /
END
cat > equilibrate.in <<'END'
Equilibrate the density
 &cntrl irest=1, ntx=5, nstlim=300, dt=0.002, ntc=2, ntf=2, cut=7., ntt=3, gamma_ln=50., temp0=300., ig=2,
  ntp=1, taup=0.5, ntpr=20, ntwx=50, ntwr=-100, ntxo=1 /
END
cat > production.in <<'END'
Production
 &cntrl irest=1, ntx=5, nstlim=100, dt=0.002, ntc=2, ntf=2, cut=7., ntt=3, gamma_ln=5., temp0=300., ig=3,
  ntp=1, barostat=2, mcbarint=20, ntpr=20, ntave=100, ntwe=50, ntwx=20, ntwv=-1, ntwf=50, iwrap=1 /
END
