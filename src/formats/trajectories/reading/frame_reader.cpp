#include "formats/trajectories/reading/frame_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "formats/text.hpp"

namespace tessera {
namespace {

constexpr double kMaxLength = 1e6;
// The least volume, as a share of that of a rectangular box with the same edges.
constexpr double kMinBoxFullness = 1e-6;

bool is_finite_place(const Vec3d& v) {
  return std::abs(v.x) <= kMaxLength && std::abs(v.y) <= kMaxLength && std::abs(v.z) <= kMaxLength;
}

}  // namespace

std::optional<Frame> FrameReader::next() {
  if (has_ended_) return std::nullopt;
  has_ended_ = true;  // unless this frame is sound
  Frame frame{static_cast<std::int64_t>(index_), static_cast<double>(index_), {}, {}, {}, {}};
  try {
    if (read(frame)) {
      check(frame);
      ++index_;
      has_ended_ = false;
      return frame;
    }
  } catch (const InputError& error) {
    throw in_this_frame(error);
  } catch (const CutShort&) {
    if (index_ == 0) fail("the file ends within its first frame; is it truncated?");
    messages_.warn(file_, fmt::format("frame {} is cut short, as when a run was killed or is still going; only the "
                                      "frames before it are used",
                                      index_));
  }
  if (index_ == 0) fail("the file has no frame with positions; give a trajectory that has");
  return std::nullopt;
}

void FrameReader::check_atom_count(std::uint64_t found) const {
  if (found == atoms_) return;
  fail(fmt::format("the file has {} atoms and the topology {}; {}", found, atoms_,
                   found < atoms_ ? "if it holds only a group, give a trajectory of all atoms or that group's topology"
                                  : "give the matching file"));
}

std::int64_t FrameReader::as_step(double number) const {
  if (std::abs(number) <= kMaxInputMagnitude) return std::llround(number);
  fail(fmt::format("the step is {}; is the file damaged?", number));
}

void FrameReader::check(const Frame& frame) const {
  if (const auto bad = std::ranges::find_if_not(frame.positions, is_finite_place); bad != frame.positions.end()) {
    fail(
        fmt::format("atom {} is at {:g} {:g} {:g}, not at finite numbers up to {:g} nm; did the run blow up, or is "
                    "the file damaged?",
                    bad - frame.positions.begin() + 1, bad->x, bad->y, bad->z, kMaxLength));
  }
  if (!std::isfinite(frame.time)) fail(fmt::format("the time is {}; is the file damaged?", frame.time));
  if (frame.box == Box{}) return;
  const auto& [a, b, c] = frame.box.vectors;
  if (!std::ranges::all_of(frame.box.vectors, is_finite_place) ||
      dot(a, cross(b, c)) <= kMinBoxFullness * norm(a) * norm(b) * norm(c)) {
    fail("the box is flat, inverted or not finite; is the file damaged?");
  }
}

// The frame goes after the file's name, and after the line if there is one.
InputError FrameReader::in_this_frame(const InputError& error) const {
  std::string text = error.what();
  text.insert(std::min(text.find(": ", file_.source.size()), text.size()), fmt::format(": frame {}", index_));
  return InputError(std::vector{text});
}

}  // namespace tessera
