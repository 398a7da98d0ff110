#include "engine/sets/exchange/set_exchange.hpp"

#include "engine/integration/start_digest.hpp"
#include "engine/sets/exchange/common_step.hpp"
#include "engine/sets/exchange/make_ladder.hpp"

namespace tessera {

SetExchange::SetExchange(Members& members, const std::optional<ExchangeRequest>& request, bool on_gpu,
                         const std::function<void(Member&)>& find_run)
    : members_(members), meeting_(members), courier_(members) {
  // First, since a number of further steps counts from there.
  go_back_to_common_step(members, find_run);
  ladder_ = make_ladder(members, request, on_gpu);
}

void SetExchange::begin() {
  const auto key_of = [](Member& member) {
    const RunParameters& parameters = member.run->prepared().inputs.parameters;
    return random_key(parameters, parameters.thermostat ? parameters.thermostat->seed : std::nullopt);
  };
  ladder_.random_key = members_.from_each(key_of).front();
  for (Member& member : members_.own()) replicas_.try_emplace(member.index, member, ladder_, meeting_, courier_);
}

std::vector<std::string> SetExchange::statistics() const { return replicas_.begin()->second.history().statistics(); }

}  // namespace tessera
