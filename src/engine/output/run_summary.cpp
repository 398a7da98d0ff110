#include "engine/output/run_summary.hpp"

#include <nlohmann/json.hpp>

namespace tessera {

std::string summary_json(const RunSummary& summary, const Plan& plan, const Hardware& hardware, bool with_timing) {
  const Vec3i grid = plan.domains.grid.shape;
  const int pme_ranks = plan.has_pme_rank() ? 1 : 0;
  nlohmann::ordered_json json{{"steps", summary.steps},           {"finished", summary.finished},
                              {"atoms", plan.domains.atom_count}, {"ranks", product(grid) + pme_ranks},
                              {"pme_ranks", pme_ranks},           {"grid", {grid.x, grid.y, grid.z}},
                              {"device", hardware.device_name()}, {"transport", hardware.transport_name()},
                              {"ns_per_day", summary.ns_per_day}, {"gpu_bytes", summary.gpu_bytes}};
  if (const std::optional<MinimiserStatus>& status = summary.minimisation) {
    json.update({{"converged", status->converged},
                 {"force_calls", status->force_calls},
                 {"max_force", status->max_force},
                 {"rms_force", status->rms_force}});
  }
  json["warnings"] = summary.warnings;
  for (std::size_t rank = 0; with_timing && rank < summary.profile.ranks.size(); ++rank) {
    for (std::size_t phase = 0; phase < kPhaseNames.size(); ++phase)
      json["timing"][rank][kPhaseNames[phase]] = summary.profile.ranks[rank].times.values[phase];
  }
  // Warnings quote the user's text, which need not be UTF-8.
  return json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

}  // namespace tessera
