// Where a run is to write, and what becomes of the files that are there already.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace tessera {

// What a run that starts from its first step does with existing outputs.
enum class ExistingOutputs {
  kRefuse,        // if some files are named by themselves, only for those
  kBackUpOthers,  // replaces those that Tessera wrote, and keeps the rest as #NAME.N#
  kBackUp,        // keeps all as #NAME.N#
  kOverwrite,     // replaces the files that are named by themselves, whoever wrote them
  kAppend,        // the same, but adds to the log and to each series that allows it
};

// The words with which messages advise the user of a command.
struct OutputAdvice {
  std::string naming_option = "-o";
  std::string overwriting_option = "--overwrite";
  std::string resuming_command = "the same command";
};

struct OutputRequest {
  // A file is PREFIX + its suffix, unless `named` has that suffix. A file that is named by itself is left alone if the
  // run has nothing to write there. /dev/null discards an output.
  std::string prefix;
  std::map<std::string, std::filesystem::path> named{};

  // Whether to go on from a checkpoint, if there is one: the run's own, or else this.
  bool resumes = true;
  std::optional<std::filesystem::path> other_checkpoint{};
  // In place of those: go on from this .cpt, whoever wrote it, or start afresh if it is missing and may be.
  std::optional<std::filesystem::path> cpt{};
  bool cpt_may_be_missing = true;
  ExistingOutputs existing = ExistingOutputs::kRefuse;
  // This job and all later ones each begin a log, series and a last configuration, as NAME.partNNNN.EXTENSION.
  bool in_parts = false;
  // Whether the pull files are NAME_pullx.xvg and NAME_pullf.xvg, with the number of a part after NAME.
  bool tags_pull_files = false;
  // An input that the last configuration may replace.
  std::optional<std::filesystem::path> expendable_input{};
  OutputAdvice advice{};

  // The rest is for one simulation of a set.
  std::string label{};                        // begins its warnings. It leaves standard output to the set
  std::filesystem::path folder{};             // where relative names start, whatever the working folder of the moment
  std::optional<std::int64_t> common_step{};  // a later checkpoint is passed over
};

}  // namespace tessera
