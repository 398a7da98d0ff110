#include "formats/amber/mdin_keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "formats/text.hpp"

namespace tessera::amber {
namespace {

using enum KeyType;
using enum KeyAction;
using enum KeyScope;

constexpr std::string_view kCntrl = "cntrl";
constexpr std::string_view kEwald = "ewald";

constexpr MdinKey use(std::string_view list, KeyScope scope, std::string_view name, KeyType type,
                      std::string_view default_value, std::string_view meaning) {
  return {list, name, type, default_value, kUse, scope, "", meaning};
}

constexpr MdinKey choose(std::string_view list, KeyScope scope, std::string_view name, std::string_view default_value,
                         std::string_view choices, std::string_view meaning) {
  return {list, name, kInteger, default_value, kUse, scope, choices, meaning};
}

constexpr MdinKey refuse(std::string_view list, KeyScope scope, std::string_view names, std::string_view off,
                         std::string_view feature) {
  return {list, names, off.empty() ? kText : kReal, off, kRefuse, scope, "", feature};
}

constexpr MdinKey ignore(std::string_view list, std::string_view names, std::string_view reason) {
  return {list, names, kText, "", kIgnore, kForces, "", reason};
}

// A row may name several keys. The defaults are sander's.
constexpr MdinKey kRows[] = {
    choose(kCntrl, kForces, "irest", "0", "0 1", "1 continues a run, with the restart's time; it needs `ntx=5`"),
    choose(kCntrl, kForces, "ntx", "1", "1 5 7", "1 reads positions; 5 and 7 read velocities too"),
    choose(kCntrl, kForces, "ntb", "", "0 1 2", "vacuum, fixed box, barostat; by default it follows from `ntp`"),
    use(kCntrl, kForces, "cut", kReal, "8.0", "cut-off in Å, below half the shortest lattice vector"),
    use(kCntrl, kForces, "fswitch", kReal, "-1", "if positive, where CHARMM's Lennard-Jones force switch starts, in Å"),
    use(kCntrl, kForces, "dielc", kReal, "1.0", "relative permittivity"),
    choose(kCntrl, kForces, "lj1264", "-1", "-1 0 1", "12-6-4 terms: -1 if the prmtop has any, 0 never, 1 always"),
    choose(kCntrl, kForces, "ntc", "1", "1 2", "2 constrains bonds to hydrogen, which makes water rigid"),
    choose(kCntrl, kForces, "ntf", "1", "1 2", "2 leaves out the energy of bonds to hydrogen"),
    choose(kCntrl, kForces, "ntr", "0", "0 1", "1 restrains atoms to the positions given with `-r`"),
    use(kCntrl, kForces, "restraintmask", kText, "", "the restrained atoms; without it, groups follow the namelists"),
    use(kCntrl, kForces, "restraint_wt", kReal, "0.0", "k in k d² for the mask, in kcal/mol/Å²"),
    choose(kCntrl, kForces, "mask_from_ref", "0", "0 1", "distances in the mask are those of `-c`, or of `-r`"),
    choose(kCntrl, kForces, "nmropt", "0", "0 1", "1 reads `&wt`, `DISANG` and `&rst`"),
    choose(kCntrl, kForces, "jar", "0", "0 1", "1 reads them too, and [steers](pulling.md#amber) the first restraint"),
    choose(kCntrl, kForces, "plumed", "0", "0 1", "1 runs [PLUMED](plumed.md)"),
    use(kCntrl, kForces, "plumedfile", kText, "plumed.dat", "its input, in the working directory"),
    choose(kEwald, kForces, "vdwmeth", "1", "0 1",
           "1 corrects energy and pressure for dispersion, unless `fswitch` is on"),
    choose(kEwald, kForces, "chngmask", "1", "0 1", "the prmtop's exclusions, or those that its bonded terms imply"),
    use(kCntrl, kForces, "efx efy efz", kReal, "0", "an [electric field](physics.md#electric-fields) in kcal/mol/Å/e"),
    choose(kCntrl, kForces, "efn", "0", "0 1", "1 divides it by the box's lengths in Å, which makes it a voltage"),
    use(kCntrl, kForces, "effreq", kReal, "0", "its frequency in 1/ns"),
    use(kCntrl, kForces, "efphase", kReal, "0", "its phase in degrees"),
    use(kEwald, kForces, "dsum_tol", kReal, "1e-5", "erfc(β `cut`) / `cut`, which sets β"),
    use(kEwald, kForces, "ew_coeff", kReal, "0", "if positive, β in 1/Å"),
    use(kEwald, kForces, "nfft1 nfft2 nfft3", kInteger, "0",
        "the PME grid whose accuracy must be met; 0 gives a point per Å"),
    use(kEwald, kForces, "order", kInteger, "4", "its order, 3 to 8"),

    choose(kCntrl, kDynamics, "imin", "0", "0 1", "dynamics, or minimisation"),
    choose(kCntrl, kDynamics, "ntmin", "1", "0 1 2 3",
           "conjugate gradient; that after `ncyc` steps of steepest descent; steepest descent; L-BFGS"),
    use(kCntrl, kDynamics, "maxcyc", kInteger, "1", "the most steps of a minimisation; 1 only evaluates the start"),
    use(kCntrl, kDynamics, "ncyc", kInteger, "10", "see `ntmin`"),
    use(kCntrl, kDynamics, "drms", kReal, "1e-4", "it has converged below this RMS force, in kcal/mol/Å"),
    use(kCntrl, kDynamics, "dx0", kReal, "0.01", "its first move, in Å"),
    use(kCntrl, kDynamics, "nstlim", kInteger, "1", "steps"),
    use(kCntrl, kDynamics, "numexchg", kInteger, "0",
        "if positive, attempts at [replica exchange](sets.md#amber), each followed by `nstlim` steps"),
    use(kCntrl, kDynamics, "dt", kReal, "0.001", "time step in ps"),
    use(kCntrl, kDynamics, "nrespa", kInteger, "1",
        "the steps in an [outer step](physics.md#multiple-time-steps) of the mesh, 1 to 100"),
    use(kCntrl, kDynamics, "t", kReal, "0.0", "starting time in ps, unless `irest=1`"),
    use(kCntrl, kDynamics, "tempi", kReal, "0.0", "temperature of the velocities drawn with `ntx=1`"),
    use(kCntrl, kDynamics, "ig", kInteger, "-1", "random seed; -1 draws one"),
    use(kCntrl, kDynamics, "nscm", kInteger, "1000",
        "steps between removals of drift, and in vacuum of rotation; not with Langevin, new random velocities, "
        "`ntr=1` or `ibelly=1`"),
    choose(kCntrl, kDynamics, "ibelly", "0", "0 1",
           "1 [freezes](physics.md#frozen-atoms) all atoms but those of `bellymask`"),
    use(kCntrl, kDynamics, "bellymask", kText, "", "the atoms that move; if empty, groups after those of `ntr`"),
    choose(kCntrl, kDynamics, "ntt", "0", "0 1 2 3 11",
           "no thermostat, weak coupling, new random velocities, Langevin, stochastic rescaling"),
    use(kCntrl, kDynamics, "vrand", kInteger, "1000", "steps between new velocities for `ntt=2`; 0 for never"),
    choose(kCntrl, kDynamics, "ischeme", "0", "0 1",
           "1 takes the thermostat from `ithermostat`; Tessera always uses the middle scheme"),
    choose(kCntrl, kDynamics, "ithermostat", "0", "0 1 2", "none, Langevin, new random velocities at even intervals"),
    use(kCntrl, kDynamics, "therm_par", kReal, "5.0", "its friction, or how often it acts, in 1/ps"),
    use(kCntrl, kDynamics, "temp0", kReal, "300.0", "bath temperature in K"),
    use(kCntrl, kDynamics, "tautp", kReal, "1.0", "time constant in ps for `ntt` 1 and 11"),
    use(kCntrl, kDynamics, "gamma_ln", kReal, "0.0", "friction in 1/ps for `ntt=3`"),
    choose(kCntrl, kDynamics, "ntp", "0", "0 1 2 3", "no barostat, isotropic, each axis by itself, semi-isotropic"),
    choose(kCntrl, kDynamics, "csurften", "0", "0 1 2 3", "no surface, or one across x, y or z; `ntp=3` needs one"),
    use(kCntrl, kDynamics, "gamma_ten", kReal, "0.0", "its tension in dyn/cm"),
    use(kCntrl, kDynamics, "ninterface", kInteger, "2", "the number of such surfaces"),
    choose(kCntrl, kDynamics, "baroscalingdir", "0", "0 1 2 3", "with `ntp=2`, all axes change, or only x, y or z"),
    choose(kCntrl, kDynamics, "barostat", "1", "1 2", "weak coupling, or Monte Carlo, which needs a thermostat"),
    use(kCntrl, kDynamics, "mcbarint", kInteger, "100", "steps between Monte Carlo moves"),
    choose(kCntrl, kDynamics, "baro_stochastic", "0", "0 1",
           "1 turns weak coupling into stochastic cell rescaling, which needs a thermostat"),
    use(kCntrl, kDynamics, "pres0", kReal, "1.0", "pressure in bar"),
    use(kCntrl, kDynamics, "comp", kReal, "44.6", "compressibility in 10⁻⁶/bar"),
    use(kCntrl, kDynamics, "taup", kReal, "1.0", "the barostat's time constant in ps"),
    use(kCntrl, kDynamics, "ntpr", kInteger, "50", "steps between records of mdout, the energy table and the log"),
    use(kCntrl, kDynamics, "ntave", kInteger, "0", "if positive, mdout has averages over each such stretch of steps"),
    use(kCntrl, kDynamics, "ene_avg_sampling", kInteger, "-1",
        "steps between the samples of [mdout's averages](pmemd.md#mdout); -1 chooses"),
    use(kCntrl, kDynamics, "ntwr", kInteger, "0",
        "steps between [restart files](pmemd.md#restart-files); if negative, each is kept"),
    use(kCntrl, kDynamics, "ntwe", kInteger, "0", "steps between records of mden; the energy table has these rows too"),
    use(kCntrl, kDynamics, "ntwx", kInteger, "0", "steps between frames of the NetCDF trajectory"),
    use(kCntrl, kDynamics, "ntwprt", kInteger, "0", "if positive, how many atoms those frames hold, from the first"),
    use(kCntrl, kDynamics, "ntwv ntwf", kInteger, "0",
        "steps between velocities, and forces, each in a NetCDF file; -1 puts them into the frames of `ntwx`"),
    choose(kCntrl, kDynamics, "ntxo", "2", "1 2", "the last configuration as text, or as NetCDF"),
    choose(kCntrl, kDynamics, "iwrap", "0", "0 1",
           "1 writes each molecule with its centre in the box, or in the octahedron"),
    choose(kCntrl, kDynamics, "ioutfm", "1", "0 1", "0 gets a warning: the trajectory is always NetCDF"),

    refuse(kCntrl, kForces, "igb ipb irism", "0", "implicit solvent"),
    refuse(kCntrl, kForces, "ifqnt ievb iextpot", "0", "quantum and external potentials"),
    refuse(kCntrl, kForces, "ipol iamoeba ipgm ifcr", "0", "polarisation"),
    refuse(kCntrl, kForces, "ips vdwmodel plj1264", "0", "other non-bonded forms"),
    refuse(kCntrl, kForces, "icfe ifsc ifmbar ilrt itimass emil_do_calc", "0", "alchemical changes"),
    refuse(kCntrl, kForces, "icnstph icnste iphmd", "0", "constant pH or redox potential"),
    refuse(kCntrl, kForces, "iamd igamd scaledmd itgtmd infe iemap ineb ipimd", "0", "biased sampling"),
    refuse(kCntrl, kForces, "ivcap", "0", "solvent caps"),
    refuse(kCntrl, kForces, "noshakemask crgmask", "", "constraints or charges switched off by a mask"),
    refuse(kEwald, kForces, "use_pme eedmeth frameon", "1", "other electrostatics or extra-point models"),
    refuse(kEwald, kForces, "ew_type", "0", "plain Ewald sums"),
    refuse(kCntrl, kDynamics, "isgld mcwat", "0", "self-guiding and water moves"),

    ignore(kCntrl, "tol jfastw", "constraints are solved to the precision of the arithmetic"),
    ignore(kCntrl, "watnam owtnm hwtnm1 hwtnm2", "water is known by its triangle of bonds, whatever its names"),
    ignore(kCntrl, "mdout_flush_interval mdinfo_flush_interval",
           "mdout is never buffered, and mdinfo lags by a second"),
    ignore(kCntrl, "iwrap_mask", "for `iwrap=2`, which is refused"),
    ignore(kCntrl, "idecomp", "energies are not split by residue, so all but 0 fails the check `ignored-input`"),
    ignore(kCntrl, "vlimit", "velocities are never clipped; a run that blows up stops"),
    ignore(kCntrl, "ntrx nsnb lastist lastrst profile_mpi pencut", "they do not affect results"),
    ignore(kCntrl, "dxm dele", "obsolete in AMBER"),
    ignore(kCntrl, "therm_vol nrespai", "for refused dynamics"),
    ignore(kCntrl, "saltcon rgbmax gbsa surften intdiel extdiel offset alpb arad rbornstat cut_inner inp",
           "for implicit solvent"),
    ignore(kCntrl,
           "clambda klambda scalpha scbeta scmask scmask1 scmask2 timask1 timask2 tishake logdvdl dynlmb "
           "mbar_states mbar_lambda bar_intervall bar_l_min bar_l_max bar_l_incr",
           "for alchemical changes"),
    ignore(kCntrl, "solvph ntcnstph ntrelax solve ntcnste ntrelaxe", "for constant pH or redox potential"),
    ignore(kCntrl,
           "ethreshd alphad ethreshp alphap iamdlag ie iep ied irest_gamd ntcmd nteb ntcmdprep ntebprep sigma0p "
           "sigma0d scaledmd_lambda tgtrmsd tgtmdfrc tgtfitmask tgtrmsmask tsgavg sgft tempsg isgsta isgend",
           "for biased sampling"),
    ignore(kCntrl, "fcap cutcap xcap ycap zcap", "for caps"),
    ignore(kEwald, "netfrc", "the mesh's forces stay the exact gradient of its energy; `nscm` removes the drift"),
    ignore(kEwald, "skinnb skin_permit nbflag nbtell", "the pair list's buffer is chosen from error bounds"),
    ignore(kEwald,
           "eedtbdns verbose rsum_tol column_fft gridpointers block_fft fft_blk_y_divisor excl_recip "
           "excl_master atm_redist_freq",
           "they tune AMBER's own code"),
};

std::vector<MdinKey> one_key_per_name() {
  std::vector<MdinKey> keys;
  for (const MdinKey& row : kRows) {
    for (const std::string_view name : split_words(row.name)) keys.emplace_back(row).name = name;
  }
  return keys;
}

std::string table(std::string_view heading, KeyAction action, KeyScope scope) {
  constexpr std::string_view kTypeNames[] = {"integer", "real", "text"};
  constexpr std::string_view kColumns[] = {"Values | Default | Meaning |\n|---|---|", "Why |\n|",
                                           "Off | Feature |\n|---|"};
  std::string text =
      fmt::format("\n## {}\n\n| Key | In | {}---|---|---|\n", heading, kColumns[static_cast<int>(action)]);
  for (const MdinKey& row : kRows) {
    if (row.action != action || row.scope != scope) continue;
    text += fmt::format("| `{}` | `&{}` | ", fmt::join(split_words(row.name), "`, `"), row.list);
    if (action == kUse) {
      const std::string_view values = row.choices.empty() ? kTypeNames[static_cast<int>(row.type)] : row.choices;
      text += fmt::format("{} | ", fmt::join(split_words(values), ", "));
    }
    if (action != kIgnore) text += fmt::format("{} | ", row.default_value);
    text += fmt::format("{} |\n", row.meaning);
  }
  return text;
}

}  // namespace

std::span<const MdinKey> mdin_keys() {
  static const std::vector<MdinKey> keys = one_key_per_name();
  return keys;
}

const MdinKey* find_mdin_key(std::string_view name) {
  const auto key = std::ranges::find(mdin_keys(), name, &MdinKey::name);
  return key == mdin_keys().end() ? nullptr : &*key;
}

std::string mdin_reference_page() {
  return "# mdin keys\n\n"
         "Any other key is an error. `tessera energy` passes over the keys that only a run needs.\n"
         "[AMBER input](amber-input.md) describes the rest of the file.\n\n"
         "This page is made from `src/formats/amber/mdin_keys.cpp`. To renew it, run the format tests with\n"
         "`TESSERA_UPDATE_DOCS=1`.\n" +
         table("Forces", kUse, kForces) + table("Runs", kUse, kDynamics) +
         table("Refused unless off", kRefuse, kForces) + table("Refused in a run unless off", kRefuse, kDynamics) +
         table("Ignored, and listed in the log", kIgnore, kForces);
}

}  // namespace tessera::amber
