#include "engine/forces/plugins/plugin_requests.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "formats/text.hpp"

namespace tessera {

// No exception may cross the C interface.
template <class Work>
const char* PluginRequests::answer(void* engine, Work work) {
  PluginRequests& self = *static_cast<PluginRequests*>(engine);
  try {
    work(self);
    return nullptr;
  } catch (const std::exception& error) {
    return (self.problem_ = error.what()).c_str();
  }
}

PluginRequests::PluginRequests(Select select) : select_(std::move(select)), functions_{this, {}, {}, {}} {
  functions_.select = [](void* engine, const char* text, const std::int32_t** atoms, std::int32_t* count) {
    return answer(engine, [&](PluginRequests& self) {
      const std::vector<int>& found = self.needs.selections[text] = self.select_(text);
      *atoms = found.data();
      *count = static_cast<std::int32_t>(found.size());
    });
  };
  functions_.add_column = [](void* engine, const char* name, const char* unit, std::int32_t* place) {
    return answer(engine, [&](PluginRequests& self) { *place = self.add({name, unit != nullptr ? unit : ""}); });
  };
  functions_.add_series = [](void* engine, const char* name, std::int64_t interval, const char* const* curves,
                             std::int32_t count, std::int32_t* first_place) {
    return answer(engine, [&](PluginRequests& self) {
      if (interval < 0 || count < 1) throw std::invalid_argument("a series needs a curve, and an interval from 0 up");
      *first_place = self.add({name, "", interval, {curves, curves + count}});
    });
  };
}

int PluginRequests::add(PluginOutput output) {
  constexpr int kMostValues = 1 << 14;
  constexpr std::size_t kLongestName = 64;
  const auto is_plain = [](char c) { return is_letter(c) || is_digit(c) || c == '_'; };
  if (output.name.empty() || output.name.size() > kLongestName || !std::ranges::all_of(output.name, is_plain)) {
    throw std::invalid_argument(fmt::format("{} cannot name an output; use up to {} letters, digits and '_'",
                                            excerpt(output.name), kLongestName));
  }
  int place = 0;
  for (const PluginOutput& earlier : needs.outputs) place += width_of(earlier);
  if (place + width_of(output) > kMostValues)
    throw std::invalid_argument(fmt::format("it may have up to {} columns and curves", kMostValues));
  needs.outputs.push_back(std::move(output));
  return place;
}

}  // namespace tessera
