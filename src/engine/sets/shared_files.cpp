#include "engine/sets/shared_files.hpp"

#include <fmt/core.h>

#include <map>

namespace tessera {
namespace {

namespace fs = std::filesystem;

struct Files {
  std::vector<std::string> read;
  std::vector<std::string> written;
};

Files files_of(Member& member) {
  const Preparation& run = member.run->prepared();
  const auto real_name = [&](const fs::path& path) {
    std::error_code unknown;
    return fs::weakly_canonical(member.request.run.outputs.folder / path, unknown).string();
  };
  Files files;
  for (const fs::path& path : run.inputs.files_read) files.read.push_back(real_name(path));
  const OutputNames& names = run.prefix->names();
  for (const std::string& suffix : names.all()) files.written.push_back(real_name(names.path(suffix)));
  if (const auto& trace = member.request.run.trace) files.written.push_back(real_name(*trace));
  // Its input names them, and so each simulation needs a folder of its own.
  if (!run.inputs.parameters.biases.plumed.empty()) files.written.push_back(real_name("(the files of PLUMED)"));
  std::erase(files.written, "");
  return files;
}

}  // namespace

void refuse_shared_files(Members& members) {
  const std::vector<Files> all = members.from_each(files_of);
  std::map<std::string, int> writers;
  const auto check = [&](int member, const std::string& file, const char* use) {
    const auto writer = writers.find(file);
    if (writer == writers.end() || writer->second == member) return;
    throw SharedError(fmt::format("{}: it {} {}, which is an output of {}; choose another name", members.name(member),
                                  use, file, members.name(writer->second)),
                      SharedError::kBadInput);
  };
  for (int member = 0; member < members.size(); ++member) {
    for (const std::string& file : all[member].written) {
      check(member, file, "writes");
      writers[file] = member;
    }
  }
  for (int member = 0; member < members.size(); ++member) {
    for (const std::string& file : all[member].read) check(member, file, "reads");
  }
}

}  // namespace tessera
