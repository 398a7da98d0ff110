// The JSON file that tessera_links writes and tessera_replay reads. A figure that it lacks keeps its assumed value.
#pragma once

#include <array>
#include <string>
#include <utility>

#include "comm/links.hpp"

namespace tessera {

inline constexpr auto kLinkKeys = std::to_array<std::pair<const char*, double Links::*>>({
    {"direct_latency", &Links::direct_latency},
    {"near_latency", &Links::near_latency},
    {"far_direct_latency", &Links::far_direct_latency},
    {"far_latency", &Links::far_latency},
    {"all_to_all_latency", &Links::all_to_all_latency},
    {"near_gigabytes", &Links::near_gigabytes},
    {"far_gigabytes", &Links::far_gigabytes},
});

// Throws InputError.
Links read_links(const std::string& path);

}  // namespace tessera
