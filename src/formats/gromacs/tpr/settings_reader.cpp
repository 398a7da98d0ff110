// Turns the run parameters back into .mdp settings, so that they mean what those do.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "formats/gromacs/tpr/contents.hpp"
#include "formats/text.hpp"
#include "model/lambdas.hpp"

namespace tessera::tpr {
namespace {

constexpr std::string_view kModifiers =
    "Potential-shift-Verlet Potential-shift None Potential-switch Exact-cutoff Force-switch";

class SettingsReader {
 public:
  SettingsReader(BinaryInput& input, int version) : in_(input), version_(version) {}

  Settings read() {
    choice("pbc", "xyz no xy screw");
    flag("periodic-molecules");
    read_integrator();
    read_intervals();
    read_nonbonded();
    read_coupling();
    read_free_energy();
    read_solvers();
    read_methods();
    read_groups();
    read_walls_and_swaps();
    read_modules();
    return std::move(settings_);
  }

 private:
  using Words = std::vector<std::string>;

  template <class T>
  void set(std::string_view key, T&& value) {
    settings_.assignments.push_back(fmt::format("{} = {}", key, std::forward<T>(value)));
  }

  std::string real_text(std::size_t size) { return in_.real_text(size); }

  Words real_texts(std::size_t count) {
    Words words;
    while (words.size() < count) words.push_back(real_text(in_.real_size()));
    return words;
  }

  std::string_view chosen(std::string_view choices) {
    const std::vector<std::string_view> words = split_words(choices);
    return words[in_.index(words.size())];
  }

  void choice(std::string_view key, std::string_view choices) { set(key, chosen(choices)); }
  void integer(std::string_view key) { set(key, in_.integer()); }
  void real(std::string_view key) { set(key, real_text(in_.real_size())); }
  void reals(std::string_view key, std::size_t count) { set(key, fmt::join(real_texts(count), " ")); }
  void flag(std::string_view key) { set(key, in_.packed_flag() ? "yes" : "no"); }

  void refuse_if_on(std::string_view key) {
    if (in_.packed_flag()) in_.refuse(fmt::format("{} = yes", key));
  }

  void read_integrator() {
    choice("integrator", "md steep cg bd sd2 nm l-bfgs tpi tpic sd md-vv md-vv-avek mimic");
    set("nsteps", in_.long_integer());
    set("init-step", in_.long_integer());
    in_.skip_integers(1);  // simulation-part
    if (in_.packed_flag()) {
      set("mts", "yes");
      if (in_.count(1) != 2) in_.refuse("mts-levels other than 2");
      in_.skip_integers(3);  // the first level's forces and factor, and the second's forces
      integer("mts-level2-factor");
    }
    if (version_ >= kWithMassRepartition) in_.skip_reals(1);
    if (version_ < kWithEnsembleTemperature) return;
    choice("ensemble-temperature-setting", "not-available constant variable auto");
    real("ensemble-temperature");
  }

  void read_intervals() {
    integer("nstcalcenergy");
    choice("cutoff-scheme", "Verlet group");
    in_.skip_integers(3);  // nstlist, between two relics
    in_.skip_reals(1);     // rtpi
    integer("nstcomm");
    choice("comm-mode", "Linear Angular None Linear-acceleration-correction");
    in_.skip_integers(2);  // nstcgsteep, nbfgscorr
    for (const std::string_view key : split_words("nstlog nstxout nstvout nstfout nstenergy nstxout-compressed"))
      integer(key);
    set("tinit", real_text(sizeof(double)));
    set("dt", real_text(sizeof(double)));
    real("compressed-x-precision");
  }

  void read_nonbonded() {
    real("verlet-buffer-tolerance");
    if (version_ >= kWithPressureTolerance) real("verlet-buffer-pressure-tolerance");
    real("rlist");
    in_.skip_integers(1);  // nstcalclr
    choice(
        "coulombtype",
        "Cut-off Reaction-Field Generalized-Reaction-Field PME Ewald P3M-AD Poisson Switch Shift User "
        "Generalized-Born Reaction-Field-nec Encad-shift PME-User PME-Switch PME-User-Switch Reaction-Field-zero FMM");
    choice("coulomb-modifier", kModifiers);
    in_.skip_reals(1);  // rcoulomb-switch
    real("rcoulomb");
    choice("vdwtype", "Cut-off Switch Shift User Encad-shift PME");
    choice("vdw-modifier", kModifiers);
    real("rvdw-switch");
    real("rvdw");
    choice("DispCorr", "no EnerPres Ener AllEnerPres AllEner");
    real("epsilon-r");
    real("epsilon-rf");
    in_.skip_reals(1);  // table-extension
    real("fourierspacing");
    for (const std::string_view key : split_words("fourier-nx fourier-ny fourier-nz pme-order")) integer(key);
    real("ewald-rtol");
    real("ewald-rtol-lj");
    choice("ewald-geometry", "3d 3dc");
    real("epsilon-surface");
    choice("lj-pme-comb-rule", "Geometric Lorentz-Berthelot");
  }

  void read_coupling() {
    flag("continuation");
    choice("tcoupl", "no Berendsen Nose-Hoover yes Andersen Andersen-massive V-rescale");
    flag("print-nose-hoover-chain-variables");
    integer("nsttcouple");
    choice("pcoupl", "no Berendsen Parrinello-Rahman Isotropic MTTK C-rescale");
    const std::string_view type = chosen("isotropic semiisotropic anisotropic surface-tension");
    set("pcoupltype", type);
    integer("nstpcouple");
    real("tau-p");
    for (const std::string_view key : {"ref-p", "compressibility"}) {
      const Words matrix = real_texts(9);
      if (type == "anisotropic") {
        set(key, fmt::format("{} {} {} {} {} {}", matrix[0], matrix[4], matrix[8], matrix[1], matrix[2], matrix[5]));
      } else {
        set(key, type == "isotropic" ? matrix.front() : matrix.front() + ' ' + matrix.back());
      }
    }
    choice("refcoord-scaling", "no all com");
    const std::size_t centres = version_ >= kWithRestraintCentres ? in_.count(1) : 1;
    settings_.restraint_centres = in_.vectors(centres);
    in_.skip_reals(3 * centres + 1);  // those of state B, and shake-tol
  }

  void read_lambda_lists() {
    constexpr std::size_t kLists = kLambdaCount + 1;  // the last has temperatures
    const std::size_t states = in_.count(1);
    for (std::size_t which = 0; states > 0 && which < kLists; ++which) {
      // grompp has rounded them to its own precision.
      Words values;
      while (values.size() < states) {
        const double value = in_.real(sizeof(double));
        values.push_back(in_.real_size() == sizeof(float) ? fmt::to_string(static_cast<float>(value))
                                                          : fmt::to_string(value));
      }
      const std::string_view were_given = in_.bytes(kLists);
      if (which < kLambdaCount && were_given[which] != 0)
        set(fmt::format("{}-lambdas", kLambdaNames[which]), fmt::join(values, " "));
    }
  }

  void read_free_energy() {
    choice("free-energy", "no yes static slow-growth expanded");
    integer("init-lambda-state");
    for (const std::string_view key : {"init-lambda", "delta-lambda"}) set(key, real_text(sizeof(double)));
    read_lambda_lists();
    real("sc-alpha");
    integer("sc-power");
    real("sc-r-power");
    real("sc-sigma");
    flag("sc-coul");
    integer("nstdhdl");
    choice("separate-dhdl-file", "yes no");
    choice("dhdl-derivatives", "yes no");
    in_.bytes(4 + sizeof(double));  // the histograms
    choice("dhdl-print-energy", "no total potential yes");
    choice("sc-function", "beutler gapsys");
    for (const std::string_view key :
         {"sc-gapsys-scale-linpoint-lj", "sc-gapsys-scale-linpoint-q", "sc-gapsys-sigma-lj"})
      real(key);
    integer("calc-lambda-neighbors");
    refuse_if_on("simulated-tempering");
    if (in_.packed_flag()) in_.refuse("free-energy = expanded");
  }

  void read_solvers() {
    choice("disre", "no simple ensemble");
    choice("disre-weighting", "Conservative Equal");
    in_.packed_flag();  // disre-mixed
    real("disre-fc");
    real("disre-tau");
    // Output, and orientation restraints, which grompp leaves out of the topology unless they are on.
    in_.skip_integers(2);
    in_.skip_reals(2);
    real("emstep");
    real("emtol");
    in_.packed_flag();  // Shake-SOR, niter, fcstep
    in_.skip_integers(1);
    in_.skip_reals(1);
    choice("constraint-algorithm", "LINCS SHAKE");
    in_.skip_integers(2);  // the settings of LINCS, and bd-fric
    in_.skip_reals(2);
    set("ld-seed", in_.long_integer());
  }

  void read_methods() {
    reals("deform", 9);
    real("cos-acceleration");
    in_.skip_integers(4);  // userint, userreal
    in_.skip_reals(4);
    if (in_.packed_flag()) read_pull(in_, settings_);
    for (const std::string_view key : {"awh", "rotation"}) refuse_if_on(key);
    if (in_.packed_flag()) in_.skip_integers(in_.count(1));  // IMD-group
  }

  bool any_set(std::size_t count) {
    return std::ranges::any_of(in_.integers(count), [](int value) { return value != 0; });
  }

  void read_groups() {
    constexpr std::size_t kMostGroups = 256;
    const std::size_t baths = in_.index(kMostGroups + 1);
    integer("nh-chain-length");
    const std::size_t accelerated = in_.index(kMostGroups + 1);
    const std::size_t frozen = in_.index(kMostGroups + 1);
    const std::size_t energy_groups = in_.index(kMostGroups + 1);
    in_.skip_reals(baths);  // their degrees of freedom
    reals("ref-t", baths);
    reals("tau-t", baths);
    settings_.frozen_axes = in_.integers(3 * frozen);
    reals("accelerate", 3 * accelerated);
    if (any_set(energy_groups * energy_groups)) set("energygrp-excl", "(set)");
    read_annealing(baths);
  }

  void read_annealing(std::size_t baths) {
    std::vector<std::string_view> modes(baths);
    for (std::string_view& mode : modes) mode = chosen("no single periodic");
    std::vector<std::size_t> counts(baths);
    for (std::size_t& count : counts) count = in_.count(1);
    Words times;
    Words temperatures;
    for (const std::size_t count : counts) {
      for (Words* list : {&times, &temperatures}) std::ranges::move(real_texts(count), std::back_inserter(*list));
    }
    set("annealing", fmt::join(modes, " "));
    set("annealing-npoints", fmt::join(counts, " "));
    set("annealing-time", fmt::join(times, " "));
    set("annealing-temp", fmt::join(temperatures, " "));
  }

  void read_walls_and_swaps() {
    const int walls = in_.index(3);
    set("nwall", walls);
    choice("wall-type", "9-3 10-4 table 12-6");
    real("wall-r-linpot");
    settings_.wall_types = in_.integers(2);
    settings_.wall_types.resize(walls);
    reals("wall-density", 2);
    real("wall-ewald-zfac");
    if (const std::string_view axis = chosen("no X Y Z"); axis != "no")
      in_.refuse(fmt::format("swapcoords = {}", axis));
    refuse_if_on("QMMM");
    in_.skip_integers(2);
    in_.skip_reals(1);
  }

  // The newer features keep their settings in a tree. This notes each leaf by its path.
  void read_branch(char type, const std::string& path, std::map<std::string, std::string>& leaves) {
    constexpr std::size_t kLongestPath = 300;
    if (path.size() > kLongestPath) in_.damaged("its settings are nested too deeply");
    if (type == 'O' || type == 'A') {
      for (std::size_t count = in_.count(1); count > 0; --count) {
        const std::string below = fmt::format("{}/{}", path, type == 'O' ? in_.packed_text() : "");
        read_branch(in_.bytes(1).front(), below, leaves);
      }
    } else if (type == 'f' || type == 'd') {
      leaves[path] = real_text(type == 'f' ? sizeof(float) : sizeof(double));
    } else if (type == 'b') {
      if (in_.packed_flag() && path.ends_with("/active")) {
        const std::string module = path.substr(0, path.rfind('/'));
        in_.refuse(fmt::format("{}-active = yes", module.substr(module.rfind('/') + 1)));
      }
    } else if (type == 's') {
      in_.packed_text();
    } else {
      if (std::string_view("cuil").find(type) == std::string_view::npos) in_.damaged("a setting is of no known type");
      in_.bytes(type == 'l' ? 8 : type == 'i' ? 4 : 1);
    }
  }

  void read_modules() {
    std::map<std::string, std::string> leaves;
    read_branch('O', "", leaves);
    for (const char axis : {'x', 'y', 'z'}) {
      Words values;
      for (const char* name : {"E0", "omega", "t0", "sigma"})
        values.push_back(
            leaves.try_emplace(fmt::format("/applied-forces/electric-field/{}/{}", axis, name), "0").first->second);
      set(fmt::format("electric-field-{}", axis), fmt::join(values, " "));
    }
  }

  BinaryInput& in_;
  int version_;
  Settings settings_;
};

}  // namespace

Settings read_settings(BinaryInput& input, int version) { return SettingsReader(input, version).read(); }

}  // namespace tessera::tpr
