#pragma once

#include <functional>

#include "model/biases.hpp"
#include "tessera/plugin.h"

namespace tessera {

// Answers what a plugin asks for while it is created, and notes it.
class PluginRequests {
 public:
  using Select = std::function<std::vector<int>(const std::string& group_or_mask)>;

  explicit PluginRequests(Select select);
  PluginRequests(const PluginRequests&) = delete;
  PluginRequests& operator=(const PluginRequests&) = delete;

  [[nodiscard]] const TesseraRequests* functions() const { return &functions_; }

  PluginNeeds needs;

 private:
  template <class Work>
  static const char* answer(void* engine, Work work);
  int add(PluginOutput output);

  Select select_;
  TesseraRequests functions_;
  std::string problem_;
};

// Its places in TesseraStep::outputs.
inline int width_of(const PluginOutput& output) {
  return output.curves.empty() ? 1 : static_cast<int>(output.curves.size());
}

}  // namespace tessera
