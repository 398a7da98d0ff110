#include "cli/pmemd_groups.hpp"

#include <fmt/core.h>

#include "engine/output/exchange_series.hpp"
#include "formats/amber/group_file.hpp"

namespace tessera {

Options PmemdGroups::options() {
  return Options{count("-ng", count_, 1, kMaxMembers, "The number of simulations in the group file"),
                 text("-groupfile", "FILE", file_, "A line of these options for each simulation"),
                 {"-ng-nonsequential", "", "", [](const std::string& /*none*/) {}}} +
         exchange_options();
}

Options PmemdGroups::exchange_options() {
  Options options{
      choice("-rem", kind_, {{"0", std::nullopt}, {"1", RemKind::kTemperature}, {"3", RemKind::kHamiltonian}},
             "Replica exchange of temperatures (1) or Hamiltonians (3)"),
      text("-remlog", "FILE", log_, "Its log (rem.log)"),
      {"-remtype", "FILE", "", [](const std::string& /*any*/) {}},
      refused("-remd-file", "replica exchange in several dimensions"),
      refused("-remrandompartner", "exchange with random partners")};
  for (const char* name : {"-rremd", "-reservoir"}) options.push_back(refused(name, "exchange with a reservoir"));
  return options;
}

void PmemdGroups::make_set(const Translator& translate, SetRequest& set) {
  if (!file_) {
    if (count_ > 1) throw InputError({"tessera pmemd: -ng"}, "name the file of the groups with -groupfile");
    if (kind_) throw InputError({"tessera pmemd: -rem"}, "replica exchange needs a set; add -ng and -groupfile");
    return;
  }
  if (count_ == 0) throw InputError({"tessera pmemd: -groupfile"}, "give the number of its simulations with -ng");
  const std::vector<amber::GroupLine> lines = amber::read_group_file(*file_);
  if (std::ssize(lines) != count_) {
    throw InputError({file_->string()},
                     fmt::format("it has {} lines of options, but -ng is {}; make them agree", lines.size(), count_));
  }
  for (const auto& [where, words] : lines) {
    try {
      set.groups.push_back(translate(words, fmt::format("{:03}", set.groups.size())));
    } catch (const InputError& error) {
      throw InputError(where, error.what());
    }
  }
  if (!kind_) return;
  set.exchange = {.kind = kind_};
  set.groups.front().run.outputs.named[kRemLogSuffix] = log_;
}

}  // namespace tessera
