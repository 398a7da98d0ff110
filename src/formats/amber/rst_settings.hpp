#pragma once

#include "formats/amber/namelist.hpp"
#include "model/pull.hpp"

namespace tessera::amber {

// What &rst records say besides their atoms. Most of what a record omits carries over from the one before.
class RstSettings {
 public:
  // The next record's coordinate, without its groups. `steered_steps` is the run's length if jar steers it, and else
  // negative. Throws InputError.
  PullCoordinate read(const Namelist& record, int points, bool has_groups, std::int64_t steered_steps);

 private:
  void steer(const Namelist& record);
  void read_axes(const Namelist& record, PullCoordinate& coordinate);

  FlatWell first_{};  // these two are in AMBER's units
  FlatWell last_{};
  Vec3d axes_{1, 1, 1};
  std::int64_t stride_ = 0;
  std::int64_t is_geometric_ = 0;
  std::int64_t is_soft_ = 0;
  std::int64_t lists_components_ = 0;
  std::int64_t averages_distances_ = 0;
};

}  // namespace tessera::amber
