#include "formats/gromacs/mdp_keys.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "formats/text.hpp"

namespace tessera {
namespace {

using enum MdpType;
using enum MdpScope;

constexpr MdpKey use(MdpScope scope, std::string_view name, MdpType type, std::string_view default_value,
                     std::string_view meaning) {
  return {name, type, default_value, MdpAction::kUse, scope, "", meaning};
}

// The first choice is the default.
constexpr MdpKey choose(MdpScope scope, std::string_view name, std::string_view choices,
                        std::string_view meaning = "") {
  return {name, kChoice, choices.substr(0, choices.find(' ')), MdpAction::kUse, scope, choices, meaning};
}

constexpr MdpKey with(std::string_view needs, MdpKey key) {
  key.needs = needs;
  return key;
}

constexpr MdpKey alchemical(MdpKey key) { return with("free-energy", key); }

constexpr MdpKey refuse(MdpScope scope, std::string_view name, std::string_view off) {
  return {name, kText, off, MdpAction::kRefuse, scope};
}

// The defaults are those of GROMACS 2026.
constexpr std::array kKeysWithEffect{
    use(kForces, "include", kText, "", "`-IFOLDER` for each folder of included files"),
    use(kForces, "define", kText, "", "`-DNAME` or `-DNAME=VALUE` for each macro. The topology must use each"),
    choose(kForces, "constraints", "none h-bonds all-bonds", "A hydrogen is an atom whose name starts with H"),
    choose(kForces, "refcoord-scaling", "no all com",
           "What of the `-r` positions follows the box: nothing, each (from their own box on), or the centre of each "
           "`comm-grps` group"),
    use(kForces, "electric-field-x", kReals, "0 0 0 0",
        "A [field](physics.md#electric-fields): its strength in V/nm, its angular frequency, and a pulse's time and "
        "width"),
    use(kForces, "electric-field-y", kReals, "0 0 0 0", ""),
    use(kForces, "electric-field-z", kReals, "0 0 0 0", ""),
    choose(kForces, "disre", "no simple", "`no` passes over the topology's `distance_restraints`"),
    with("disre", use(kForces, "disre-fc", kReal, "1000", "Their force constant, before each one's factor")),
    with("disre", choose(kForces, "disre-weighting", "Conservative Equal", "How a restraint's pairs share its force")),
    use(kForces, "energygrps", kText, "",
        "Groups whose [energies](running.md#energies-by-group) are given pair by pair"),

    choose(kForces, "cutoff-scheme", "Verlet"),
    choose(kForces, "pbc", "xyz xy", "`xy` goes with two [walls](physics.md#walls)"),
    use(kForces, "verlet-buffer-tolerance", kReal, "0.005", "The most drift from missed pairs, in kJ/mol/ps per atom"),
    use(kForces, "verlet-buffer-pressure-tolerance", kReal, "0.5", "Their most effect in bar. -1 keeps the default"),
    use(kForces, "rlist", kReal, "1", "The least list radius, only with a buffer tolerance of -1"),
    choose(kForces, "coulombtype", "Cut-off PME Reaction-Field PME-Switch P3M-AD Ewald",
           "`Cut-off` is a reaction field without screening. The last three are PME too; for `Ewald`, `ewald-rtol` "
           "alone sets the error"),
    choose(kForces, "coulomb-modifier", "Potential-shift None Potential-shift-Verlet",
           "A reaction field always shifts"),
    use(kForces, "rcoulomb", kReal, "1", "Below half the shortest lattice vector"),
    use(kForces, "epsilon-r", kReal, "1", "The relative permittivity; 0 means infinity"),
    use(kForces, "epsilon-rf", kReal, "0", "That beyond the cut-off, for a reaction field; 0 means infinity"),
    choose(kForces, "vdwtype", "Cut-off PME Shift Switch",
           "`PME` is [LJ-PME](physics.md#lj-pme). The last two are old names for force and potential switch"),
    choose(kForces, "vdw-modifier", "Potential-shift None Force-switch Potential-switch Potential-shift-Verlet"),
    use(kForces, "rvdw-switch", kReal, "0", "Where a switch starts"),
    use(kForces, "rvdw", kReal, "1", "At most `rcoulomb`"),
    choose(kForces, "DispCorr", "no Ener EnerPres AllEner AllEnerPres", "The last two also correct the repulsion"),
    use(kForces, "fourierspacing", kReal, "0.12",
        "With the next five, it sets the largest force error that PME may have"),
    use(kForces, "fourier-nx", kInteger, "0", "Grid points along the first box vector; 0: by the spacing"),
    use(kForces, "fourier-ny", kInteger, "0", "The same along the second"),
    use(kForces, "fourier-nz", kInteger, "0", "The same along the third"),
    use(kForces, "pme-order", kInteger, "4", "4 to 8; 3 is raised to 4"),
    use(kForces, "ewald-rtol", kReal, "1e-5", "erfc(beta rcoulomb)"),
    use(kForces, "ewald-rtol-lj", kReal, "0.001",
        "The share of the dispersion that LJ-PME leaves out just beyond `rvdw`"),
    choose(kForces, "lj-pme-comb-rule", "Geometric Lorentz-Berthelot", "How C6 is combined beyond `rvdw`"),
    choose(kForces, "ewald-geometry", "3d 3dc", "`3dc` corrects the sum for a [slab](physics.md#walls)"),
    choose(kForces, "nwall", "0 2"),
    choose(kForces, "wall-type", "9-3 10-4 12-6"),
    use(kForces, "wall-atomtype", kText, "", "For the lower and the upper wall"),
    use(kForces, "wall-density", kReals, "", "The same, per nm^3 for `9-3` and per nm^2 for `10-4`"),
    use(kForces, "wall-r-linpot", kReal, "-1",
        "If positive, the force is constant below this distance and beyond the wall"),
    use(kForces, "wall-ewald-zfac", kReal, "3", "The height of the Ewald cell over that of the box; 2 to 100"),

    choose(kForces, "free-energy", "no yes static slow-growth",
           "The last three all mean [free energy](free-energy.md)"),
    alchemical(use(kForces, "init-lambda-state", kInteger, "-1", "The state to simulate, counted from 0")),
    alchemical(use(kForces, "init-lambda", kReal, "-1", "In its place, one value for all lambdas")),
    alchemical(use(kDynamics, "delta-lambda", kReal, "0", "The share of the whole way that each step goes")),
    alchemical(use(kForces, "fep-lambdas", kReals, "", "For each state; it stands in for the lists that are missing")),
    alchemical(use(kForces, "mass-lambdas", kReals, "", "")),
    alchemical(use(kForces, "coul-lambdas", kReals, "", "")),
    alchemical(use(kForces, "vdw-lambdas", kReals, "", "")),
    alchemical(use(kForces, "bonded-lambdas", kReals, "", "Also for constraints")),
    alchemical(use(kForces, "restraint-lambdas", kReals, "", "")),
    alchemical(use(kForces, "couple-moltype", kText, "", "A molecule type whose end states the next three give")),
    alchemical(choose(kForces, "couple-lambda0", "vdw-q vdw q none", "Its interactions in state A")),
    alchemical(choose(kForces, "couple-lambda1", "vdw-q vdw q none", "Those in state B")),
    alchemical(
        choose(kForces, "couple-intramol", "no yes", "`no` keeps the pairs within the molecule at full strength")),
    alchemical(choose(kForces, "sc-function", "beutler gapsys", "The [soft core](free-energy.md#soft-cores)")),
    alchemical(use(kForces, "sc-alpha", kReal, "0", "Beutler's; 0 turns it off")),
    alchemical(use(kForces, "sc-power", kInteger, "1", "1 or 2")),
    alchemical(use(kForces, "sc-r-power", kReal, "6", "Only 6")),
    alchemical(
        use(kForces, "sc-sigma", kReal, "0.3", "For pairs without C6 or C12; with `sc-coul`, the least for all")),
    alchemical(choose(kForces, "sc-coul", "no yes", "Always `yes` if there is no list but `fep-lambdas`")),
    alchemical(use(kForces, "sc-gapsys-scale-linpoint-lj", kReal, "0.85", "")),
    alchemical(use(kForces, "sc-gapsys-scale-linpoint-q", kReal, "0.3", "")),
    alchemical(use(kForces, "sc-gapsys-sigma-lj", kReal, "0.3", "For pairs without C6 or C12")),
    alchemical(use(kDynamics, "nstdhdl", kInteger, "50", "Steps between rows of `PREFIX.dhdl.xvg`")),
    alchemical(
        use(kForces, "calc-lambda-neighbors", kInteger, "1", "Its states on either side; -1 for all, as MBAR needs")),
    alchemical(choose(kForces, "separate-dhdl-file", "yes no", "`no` gets a warning: that file is written anyway")),
    alchemical(choose(kForces, "dhdl-derivatives", "yes no", "Whether it has dH/dlambda")),
    alchemical(choose(kForces, "dhdl-print-energy", "no potential total yes", "`yes` means `total`")),

    choose(kForces, "pull", "no yes", "[Pulling](pulling.md)"),
    with("pull", use(kForces, "pull-ngroups", kInteger, "1", "")),
    with("pull", use(kForces, "pull-ncoords", kInteger, "1", "")),
    with("pull", choose(kForces, "pull-pbc-ref-prev-step-com", "no yes",
                        "Takes each atom nearest to its group's previous centre, not to `pbcatom`")),
    with("pull", use(kForces, "pull-cylinder-r", kReal, "1.5", "The radius of the geometry `cylinder`")),
    with("pull", use(kForces, "pull-nstxout", kInteger, "50", "Steps between rows of the values")),
    with("pull", use(kForces, "pull-nstfout", kInteger, "50", "The same for the forces")),
    with("pull", choose(kForces, "pull-xout-average", "no yes", "A row of values is the mean since the one before")),
    with("pull", choose(kForces, "pull-fout-average", "no yes", "The same for the forces")),
    with("pull", choose(kForces, "pull-print-ref-value", "no yes", "Adds the references to the values")),
    with("pull", choose(kForces, "pull-print-components", "no yes", "Adds the vectors")),
    with("pull", choose(kForces, "pull-print-com", "no yes", "Adds the centres")),
    with("pull", use(kForces, "pull-*", kText, "", "The keys of each [group and coordinate](pulling.md#gromacs)")),

    choose(kDynamics, "integrator", "md md-vv md-vv-avek sd steep cg l-bfgs",
           "[Leap-frog or velocity Verlet](physics.md#dynamics). `sd` is Langevin dynamics, in place of `tcoupl`. The "
           "last three minimise"),
    use(kDynamics, "emtol", kReal, "10", "A minimisation has converged once the largest force is below this"),
    use(kDynamics, "emstep", kReal, "0.01", "Its first move"),
    use(kDynamics, "tinit", kReal, "0", "The time at step 0"),
    use(kDynamics, "dt", kReal, "0.001", "The time step"),
    choose(kDynamics, "mts", "no yes",
           "[Multiple time steps](physics.md#multiple-time-steps). Only the mesh is on the outer step"),
    with("mts", use(kDynamics, "mts-level2-factor", kInteger, "2", "The steps in an outer step, 1 to 100")),
    use(kDynamics, "nsteps", kInteger, "0", "-1 means no end"),
    use(kDynamics, "init-step", kInteger, "0", "The number of the first step"),
    use(kDynamics, "mass-repartition-factor", kReal, "1",
        "Raises light atoms, in water too, to this multiple of the least mass, at the cost of the atom they are on"),
    choose(kDynamics, "continuation", "no yes", "`no` constrains the starting configuration"),
    choose(kDynamics, "comm-mode", "Linear Angular None",
           "`Angular` stops each group's rotation too, which suits a molecule alone in its box"),
    use(kDynamics, "nstcomm", kInteger, "100", "Steps between removals of centre-of-mass motion"),
    use(kDynamics, "comm-grps", kText, "System", "Atoms in none of these groups form one more"),
    use(kDynamics, "freezegrps", kText, "", "Groups of [frozen atoms](physics.md#frozen-atoms), without any in common"),
    use(kDynamics, "freezedim", kText, "", "For each group, `Y` or `N` for x, y and z"),
    choose(kDynamics, "gen-vel", "no yes"),
    use(kDynamics, "gen-temp", kReal, "300", "The temperature of generated velocities"),
    use(kDynamics, "gen-seed", kInteger, "-1", "Their seed; -1 draws one"),

    choose(kDynamics, "tcoupl", "no V-rescale Nose-Hoover Berendsen yes",
           "`yes` means `Berendsen`, which gets a warning"),
    use(kDynamics, "nsttcouple", kInteger, "-1",
        "-1: the largest divisor of 100 that couples 5 times within `tau-t`, or for Nose-Hoover 20 times. "
        "Too long a one is shortened, except for V-rescale"),
    use(kDynamics, "nh-chain-length", kInteger, "10",
        "Of Nose-Hoover with velocity Verlet, up to 20; with `md` it is 1"),
    use(kDynamics, "tc-grps", kText, "", "Groups that hold each atom once"),
    use(kDynamics, "tau-t", kReals, "",
        "For each group; -1 leaves it uncoupled. With `sd`, the inverse friction; with Nose-Hoover, the period"),
    use(kDynamics, "ref-t", kReals, "", "For each group"),
    use(kDynamics, "ld-seed", kInteger, "-1", "The seed of the thermostat and the barostat; -1 draws one"),
    use(kDynamics, "annealing", kText, "no", "`no`, `single` or `periodic` for each group"),
    with("annealing",
         use(kDynamics, "annealing-npoints", kReals, "", "For each group; 0 for one that does not anneal")),
    with("annealing", use(kDynamics, "annealing-time", kReals, "", "The times of all points, group after group")),
    with("annealing", use(kDynamics, "annealing-temp", kReals, "", "Their temperatures")),

    choose(kDynamics, "pcoupl", "no C-rescale Parrinello-Rahman Berendsen",
           "The temperature is that of the first group. `Berendsen` gets a warning"),
    with("pcoupl", choose(kDynamics, "pcoupltype", "isotropic semiisotropic anisotropic surface-tension")),
    with("pcoupl",
         use(kDynamics, "nstpcouple", kInteger, "-1",
             "-1: the largest divisor of 100 that couples 25 times within `tau-p`. Too long a one is shortened")),
    with("pcoupl",
         use(kDynamics, "tau-p", kReal, "5", "The barostat's time constant; for Parrinello-Rahman, its period")),
    with("pcoupl", use(kDynamics, "ref-p", kReals, "",
                       "One value. `semiisotropic`: xy, then z. `anisotropic`: xx, yy, zz, xy, xz, yz. "
                       "`surface-tension`: that of all "
                       "surfaces together in bar nm, then the pressure along z")),
    with("pcoupl", use(kDynamics, "compressibility", kReals, "",
                       "For the same directions, per bar; 0 holds that direction or angle still")),

    use(kDynamics, "nstenergy", kInteger, "1000", "Steps between rows of the energy table"),
    use(kDynamics, "nstcalcenergy", kInteger, "100",
        "Steps between the [samples](trajectories.md#averages) that are averaged; at most `nstenergy`. 0: only the "
        "rows"),
    choose(kDynamics, "print-nose-hoover-chain-variables", "no yes", "Adds its first friction to the `.edr` file"),
    use(kDynamics, "nstlog", kInteger, "1000", "Steps between entries in the log"),
    use(kDynamics, "nstxout", kInteger, "0", "Steps between positions in the TRR trajectory, or with `--h5md` in H5MD"),
    use(kDynamics, "nstvout", kInteger, "0", "The same for velocities"),
    use(kDynamics, "nstfout", kInteger, "0", "The same for forces"),
    use(kDynamics, "nstxout-compressed", kInteger, "0", "Steps between frames of the XTC trajectory"),
    use(kDynamics, "compressed-x-grps", kText, "System", "It has the atoms of these groups, in the system's order"),
    use(kDynamics, "compressed-x-precision", kReal, "1000", "Its positions are multiples of 1 nm over this"),

    with("disre", refuse(kForces, "disre-tau", "0")),
    refuse(kForces, "epsilon-surface", "0"),
    refuse(kForces, "fmm-backend", "inactive"),
    refuse(kForces, "implicit-solvent", "no"),
    refuse(kForces, "energygrp-table", ""),
    refuse(kForces, "energygrp-excl", ""),
    refuse(kForces, "morse", "no"),
    refuse(kForces, "awh", "no"),
    refuse(kForces, "rotation", "no"),
    refuse(kForces, "adress", "no"),
    refuse(kForces, "E-x", "0"),
    refuse(kForces, "E-y", "0"),
    refuse(kForces, "E-z", "0"),
    refuse(kForces, "QMMM", "no"),
    refuse(kForces, "qmmm-cp2k-active", "no"),
    refuse(kForces, "density-guided-simulation-active", "no"),
    refuse(kForces, "colvars-active", "no"),
    refuse(kForces, "nnpot-active", "no"),

    refuse(kDynamics, "simulated-tempering", "no"),
    refuse(kDynamics, "accelerate", "0"),
    refuse(kDynamics, "cos-acceleration", "0"),
    refuse(kDynamics, "deform", "0"),
    refuse(kDynamics, "swapcoords", "no"),
};

constexpr std::string_view kIgnoredKeys =
    // Choices that Tessera makes for itself, and output that it does not write.
    "nstlist periodic-molecules constraint-algorithm lincs-order lincs-iter lincs-warnangle shake-tol Shake-SOR "
    "simulation-part IMD-group user1-grps user2-grps userint1 "
    "userint2 userint3 userint4 userreal1 userreal2 userreal3 userreal4 "
    // Obsolete in GROMACS.
    "title cpp ns-type optimize-fft rlistlong nstcalclr domain-decomposition andersen-seed nstcheckpoint dihre "
    "dihre-fc dihre-tau nstdihreout "
    // Settings of other integrators, thermostats, barostats and interactions.
    "bd-fric niter fcstep nstcgsteep nbfgscorr rtpi mts-levels mts-level2-forces "
    "ensemble-temperature-setting ensemble-temperature rcoulomb-switch "
    "table-extension fmm-* gb-* nstgbradii rgbradii sa-algorithm "
    "sa-surface-tension acc-grps deform-init-flow E-xt E-yt E-zt "
    // The first decides whether the topology reader passes over orientation restraints, or refuses them.
    "orire orire-* nstorireout disre-mixed nstdisreout "
    // Settings of biases and QM/MM.
    "awh-* awh1-* awh2-* awh3-* awh4-* rot-* adress-* colvars-* nnpot-* density-guided-simulation-* "
    "qmmm-cp2k-* QMMM-grps QMMMscheme QMmethod QMbasis QMcharge QMmult SH CASorbitals CASelectrons SAon SAoff SAsteps "
    "MMChargeScaleFactor bOPT bTS "
    // Settings of expanded ensembles, and of the histograms of dH/dlambda, which always goes to a file of its own.
    "init-lambda-weights init-lambda-counts init-wl-histogram-counts init-wl-delta temperature-lambdas "
    "dh-hist-size dh-hist-spacing "
    "simulated-tempering-scaling sim-temp-low sim-temp-high nstexpanded lmc-* wl-* weight-* mc-temperature "
    "mininum-var-min nst-transition-matrix symmetrized-transition-matrix "
    // Settings of ion swapping.
    "swap-frequency split-group0 split-group1 massw-split0 massw-split1 solvent-group cyl0-* cyl1-* coupl-steps "
    "iontypes iontype0-* iontype1-* iontype2-* iontype3-* bulk-offsetA bulk-offsetB threshold";

constexpr auto kOldNames = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"foreign-lambda", "fep-lambdas"},
    {"nstxtcout", "nstxout-compressed"},
    {"xtc-grps", "compressed-x-grps"},
    {"xtc-precision", "compressed-x-precision"},
    {"unconstrained-start", "continuation"},
    {"verlet-buffer-drift", "verlet-buffer-tolerance"},
});

std::vector<MdpKey> all_keys() {
  std::vector<MdpKey> keys(kKeysWithEffect.begin(), kKeysWithEffect.end());
  for (const std::string_view name : split_words(kIgnoredKeys)) {
    keys.push_back({name, kText, "", MdpAction::kIgnore, kForces});
  }
  return keys;
}

// The separator counts here, or "pulll = yes" would pass for a setting of the pull code.
bool is_in_family(std::string_view name, const MdpKey& key) {
  return key.name.ends_with('*') && dashed_spelling(name).starts_with(before('*', key.name));
}

}  // namespace

std::string dashed_spelling(std::string_view name) {
  std::string dashed = to_lower(name);
  std::ranges::replace(dashed, '_', '-');
  return dashed;
}

std::span<const MdpKey> mdp_keys() {
  static const std::vector<MdpKey> keys = all_keys();
  return keys;
}

std::span<const std::pair<std::string_view, std::string_view>> old_mdp_names() { return kOldNames; }

const MdpKey* find_mdp_key(std::string_view name) {
  std::string plain = plain_spelling(name);
  for (const auto& [old_name, current] : kOldNames) {
    if (plain == plain_spelling(old_name)) plain = plain_spelling(current);
  }
  for (const MdpKey& key : mdp_keys()) {
    if (plain == plain_spelling(key.name) || is_in_family(name, key)) return &key;
  }
  return nullptr;
}

}  // namespace tessera
