#!/usr/bin/env bash
set -euo pipefail

cpptraj > cpptraj.log <<'END'
readdata min.out name min
writedata min.dat min[EPtot] min[RMS] min[GMAX] min[BOND] min[EELEC]
readdata heat.out name md
readdata equilibrate.out name md
readdata md1.out name md
readdata md2.out name md
writedata md.dat md[TEMP] md[EPtot] md[VDW]
parm system.prmtop
reference md0.rst7_300
trajin md1.nc
trajin md2.nc
temperature kelvin ntc 2 out frames.dat
volume volume out frames.dat
autoimage
rms rmsd reference :1-3&!@H= out frames.dat
run
END
process_mdout.perl equilibrate.out md1.out md2.out > process.log
mkdir minimisation
(cd minimisation && process_minout.perl ../min.out > process.log)
