// Turns the pull code's parameters back into .mdp settings.
#include <fmt/format.h>

#include "formats/gromacs/pull/coordinate_keys.hpp"
#include "formats/gromacs/tpr/contents.hpp"
#include "formats/text.hpp"

namespace tessera::tpr {
namespace {

class PullReader {
 public:
  PullReader(BinaryInput& input, Settings& settings) : in_(input), settings_(settings) {}

  void read() {
    settings_.assignments.emplace_back("pull = yes");
    const std::size_t groups = in_.count(12);  // the first stands for the origin
    const std::size_t coordinates = in_.count(12);
    set("ngroups", static_cast<std::int64_t>(groups) - 1);
    set("ncoords", coordinates);
    reals("cylinder-r", 1);
    in_.skip_reals(1);  // pull-constr-tol
    for (const char* name : {"print-com", "print-ref-value", "print-components"}) flag(name);
    for (const char* name : {"nstxout", "nstfout"}) set(name, in_.integer());
    flag("pbc-ref-prev-step-com");
    for (std::size_t number = 0; number < groups; ++number) read_group(number);
    for (std::size_t number = 1; number <= coordinates; ++number) read_coordinate(number);
    stem_ = "pull-";
    for (const char* name : {"xout-average", "fout-average"}) flag(name);
  }

 private:
  template <class T>
  void set(std::string_view name, T&& value) {
    settings_.assignments.push_back(fmt::format("{}{} = {}", stem_, name, std::forward<T>(value)));
  }

  void flag(std::string_view name) { set(name, in_.packed_flag() ? "yes" : "no"); }

  void reals(std::string_view name, std::size_t count) {
    std::vector<std::string> words;
    while (words.size() < count) words.push_back(in_.real_text(in_.real_size()));
    set(name, fmt::join(words, " "));
  }

  std::string_view choice(std::string_view name, std::string_view choices) {
    const std::vector<std::string_view> words = split_words(choices);
    const std::string_view word = words[in_.index(words.size())];
    set(name, word);
    return word;
  }

  void read_group(std::size_t number) {
    stem_ = fmt::format("pull-group{}-", number);
    std::vector<int> atoms(in_.count(4));
    for (int& atom : atoms) atom = in_.index(kMaxAtoms);
    reals("weights", in_.count(4));
    const std::int64_t anchor = in_.integer();
    if (number == 0) return;
    set("name", fmt::format("group{}", number));
    set("pbcatom", anchor < 0 ? -1 : anchor + 1);
    settings_.pull_groups[stem_ + "name"] = std::move(atoms);
  }

  void read_coordinate(std::size_t number) {
    stem_ = fmt::format("pull-coord{}-", number);
    if (choice("type", kPullTypes) == "external-potential") in_.packed_text();
    choice("geometry", kPullGeometries);
    set("groups", fmt::join(in_.integers(in_.count(4)), " "));
    std::string axes;
    for (const int is_on : in_.integers(3)) axes += is_on != 0 ? "Y " : "N ";
    set("dim", axes);
    set("expression", in_.packed_text());
    reals("origin", 3);
    reals("vec", 3);
    in_.packed_flag();  // start, which grompp has added to init
    for (const char* name : {"init", "rate", "k", "kb"}) reals(name, 1);
  }

  BinaryInput& in_;
  Settings& settings_;
  std::string stem_ = "pull-";
};

}  // namespace

void read_pull(BinaryInput& input, Settings& settings) { PullReader(input, settings).read(); }

}  // namespace tessera::tpr
