#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "benchmarks/links/links_file.hpp"
#include "core/error.hpp"

namespace tessera {

Links read_links(const std::string& path) {
  try {
    const nlohmann::json file = nlohmann::json::parse(std::ifstream(path));
    Links links;
    for (const auto& [key, figure] : kLinkKeys) links.*figure = file.value(key, links.*figure);
    const auto is_negative = [&](const auto& entry) { return links.*entry.second < 0; };
    if (std::ranges::any_of(kLinkKeys, is_negative) || links.near_gigabytes * links.far_gigabytes == 0)
      throw InputError({path}, "a latency is negative, or a bandwidth not positive");
    return links;
  } catch (const nlohmann::json::exception& error) {
    throw InputError({path}, std::string("this is not what tessera_links prints: ") + error.what());
  }
}

}  // namespace tessera
