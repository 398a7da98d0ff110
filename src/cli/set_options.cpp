#include "cli/set_options.hpp"

#include <algorithm>
#include <string_view>

#include "formats/text.hpp"

namespace tessera {
namespace {

std::vector<int> states_from(const std::string& word) {
  std::vector<int> states;
  if (word == "all") return states;
  const std::string closed = word + ',';
  for (std::string_view rest = closed; !rest.empty();) {
    const std::int64_t state = parse_integer(trim(take_until(',', rest))).value_or(-1);
    if (state < 0 || state >= kMaxMembers || std::ranges::count(states, state) > 0)
      throw BadValue("give all, or different states as in 0,1,4, not " + excerpt(word));
    states.push_back(static_cast<int>(state));
  }
  return states;
}

}  // namespace

Options set_options(const std::string& dashes, SetRequest& set) {
  const auto take_interval = [&set](const std::string& word) {
    const std::int64_t interval = count_from(word, 0, std::int64_t{1} << 40);
    set.exchange = interval > 0 ? std::optional(ExchangeRequest{interval}) : std::nullopt;
  };
  return {repeatable(dashes + "multidir", "FOLDER...", set.folders,
                     "A simulation in each folder; relative paths of inputs and outputs start there")
              .with(Arity::kList),
          {"--lambda-states", "all|I,J,...", "A simulation for each of these states, as PREFIX-00, PREFIX-01, ...",
           [&set](const std::string& word) { set.lambda_states = states_from(word); }},
          {dashes + "replex", "N", "Neighbours in the set try to exchange every N steps", take_interval}};
}

void check_set_options(const std::string& dashes, const SetRequest& set) {
  if (set.exchange && !set.is_wanted())
    throw InputError({dashes + "replex"},
                     "replica exchange needs a set; add " + dashes + "multidir or --lambda-states");
  if (set.exchange && set.lambda_states && set.folders.size() > 1)
    throw InputError({dashes + "replex"},
                     "folders and lambda states together make no ladder; run a job for each folder");
}

}  // namespace tessera
