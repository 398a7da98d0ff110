#include "engine/output/output_names.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tessera {

namespace fs = std::filesystem;

std::vector<std::string> OutputNames::all() const {
  std::vector<std::string> suffixes{kSummary, CheckpointStore::kPrevious, CheckpointStore::kLatest, kLog};
  for (const Series& one : series) {
    if (one.is_on() || !named.contains(one.suffix)) suffixes.push_back(one.suffix);
  }
  suffixes.insert(suffixes.end(), {configuration(), last_good()});
  if (has_cpt) suffixes.emplace_back(kCpt);
  std::erase_if(suffixes, [&](const std::string& suffix) { return named.contains(suffix) && discards(path(suffix)); });
  return suffixes;
}

std::vector<fs::path> OutputNames::paths() const {
  std::vector<fs::path> found{path(kLock)};
  for (const std::string& suffix : all()) found.insert(found.end(), {path(suffix), partial_file(path(suffix))});
  if (named.contains(kInfo) && !discards(path(kInfo))) found.push_back(path(kInfo));
  return found;
}

fs::path OutputNames::path(const std::string& suffix) const {
  const bool is_numbered =
      part && (suffix == kLog || suffix == configuration() || std::ranges::count(series, suffix, &Series::suffix) > 0);
  const std::string number = is_numbered ? fmt::format(".part{:04}", *part) : "";
  if (!named.contains(suffix)) return folder / (prefix + number + suffix);
  fs::path given = folder / named.at(suffix);
  if (!is_numbered || discards(given)) return given;
  std::string name = given.filename();
  const bool is_tagged = tags_pull_files && (suffix == ".pullx.xvg" || suffix == ".pullf.xvg");
  return given.replace_filename(name.insert(is_tagged ? name.rfind('_') : given.stem().string().size(), number));
}

}  // namespace tessera
