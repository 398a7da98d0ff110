#include "cli/set_options.hpp"

namespace tessera {

Options set_options(const std::string& dashes, SetRequest& set) {
  const auto take_interval = [&set](const std::string& word) {
    const std::int64_t interval = count_from(word, 0, std::int64_t{1} << 40);
    set.exchange = interval > 0 ? std::optional(ExchangeRequest{interval}) : std::nullopt;
  };
  return {repeatable(dashes + "multidir", "FOLDER...", set.folders,
                     "A simulation in each folder; relative paths of inputs and outputs start there")
              .with(Arity::kList),
          {dashes + "replex", "N", "Neighbours in the set try to exchange every N steps", take_interval}};
}

void check_set_options(const std::string& dashes, const SetRequest& set) {
  if (set.exchange && !set.is_wanted())
    throw InputError({dashes + "replex"}, "replica exchange needs a set; add " + dashes + "multidir");
}

}  // namespace tessera
