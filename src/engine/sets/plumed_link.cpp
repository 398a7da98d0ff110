#include "engine/sets/plumed_link.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "engine/forces/plumed/kernel.hpp"
#include "formats/line_reader.hpp"
#include "formats/text.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

// PLUMED's actions and flags that work across replicas. Without a communicator, most would run as if alone.
constexpr std::string_view kAcrossReplicas =
    "WALKERS_MPI MULTIPLE_WALKERS ENSEMBLE METAINFERENCE DOSCORE EMMI EMMIVOX BAIES CALIBER MAXENT RESCALE "
    "GATHER_REPLICAS";

// The first such word, in the file or in those that it includes. PLUMED reports a file that is missing.
std::string word_across_replicas(const fs::path& folder, const fs::path& file, std::set<fs::path>& seen) {
  std::error_code absent;
  const fs::path path = fs::canonical(folder / file, absent);
  if (!fs::is_regular_file(path, absent) || !seen.insert(path).second) return "";
  bool includes = false;
  for (LineReader reader(path); reader.advance();) {
    for (const std::string_view word : split_words(before('#', reader.line()))) {
      if (word.find("@replicas:") != std::string_view::npos) return "@replicas";
      // A label may have such a name too, but not in capitals.
      if (word != to_lower(word) && lists_word(kAcrossReplicas, word)) return std::string(word);
      includes = includes || word == "INCLUDE";
      if (!word.starts_with("FILE=") || !std::exchange(includes, false)) continue;
      if (std::string found = word_across_replicas(folder, after('=', word), seen); !found.empty()) return found;
    }
  }
  return "";
}

struct Use {
  bool has_plumed = false;
  std::string word;
};

[[noreturn]] void refuse(const std::string& name, const std::string& problem) {
  throw SharedError(fmt::format("{}: {}", name, problem), SharedError::kBadInput);
}

}  // namespace

std::optional<World> link_plumed(Members& members) {
  std::map<int, Use> own;
  members.all_pass([&](Member& member) {
    const std::string& file = member.run->prepared().inputs.parameters.biases.plumed;
    const fs::path& folder = member.request.run.outputs.folder;
    std::set<fs::path> seen;
    if (!file.empty() && member.world.is_root()) own[member.index] = {true, word_across_replicas(folder, file, seen)};
  });
  const std::vector<Use> uses = members.from_each([&](const Member& member) { return own[member.index]; });
  const auto first = std::ranges::find_if(uses, [](const Use& use) { return !use.word.empty(); });
  if (first == uses.end() || members.size() == 1) return std::nullopt;

  const std::string& name = members.name(static_cast<int>(first - uses.begin()));
  if (!std::ranges::all_of(uses, &Use::has_plumed))
    refuse(name, fmt::format("with {}, all simulations need PLUMED; give the others an input too", first->word));
  if (members.job().size() < members.size()) {
    refuse(name,
           fmt::format("with {}, PLUMED needs a rank for each simulation; start at least {}, which may share GPUs",
                       first->word, members.size()));
  }
  const bool is_root = members.own().front().world.is_root();
  const World roots = members.job().split(is_root ? 0 : 1);
  members.job().together([&] {
    if (is_root) PlumedKernel::link(roots.communicator().mpi_handle());
  });
  return roots;
}

}  // namespace tessera
