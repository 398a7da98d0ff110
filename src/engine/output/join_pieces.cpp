#include "engine/output/join_pieces.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <queue>
#include <tuple>
#include <vector>

namespace tessera {
namespace {

// Pieces in neighbouring cells touch. This spans a contact between coarse-grained beads.
constexpr double kCellWidth = 0.7;

using Cell = std::array<int, 3>;

// A piece's atoms in one cell.
struct Patch {
  Cell cell;
  int piece;
  Vec3d centre;
  int atoms = 1;
};

// Grows the tree of the closest contacts, by Prim's method.
class Joiner {
 public:
  Joiner(const Box& box, std::span<const int> piece_of, int pieces, std::span<const Vec3d> positions)
      : box_(box), patches_of_(pieces), shifts_(pieces) {
    for (int axis = 0; axis < 3; ++axis) cells_[axis] = std::max(1, static_cast<int>(box.height(axis) / kCellWidth));
    std::vector<Patch> atoms;
    for (std::size_t i = 0; i < positions.size(); ++i)
      atoms.push_back({cell_of(positions[i]), piece_of[i], positions[i]});
    std::ranges::stable_sort(atoms, {}, [](const Patch& atom) { return std::tie(atom.cell, atom.piece); });
    for (const Patch& atom : atoms) add(atom);
  }

  std::vector<Vec3d> shifts() {
    std::vector<Vec3d> shifts(shifts_.size());
    Vec3d centre{};
    double atoms = 0;
    for (int first = 0; first < std::ssize(shifts); ++first) {
      if (shifts_[first]) continue;
      const std::vector<int> pieces = place_all_that_touch(first);
      const auto [own_centre, own_atoms] = centre_of(pieces);
      const Vec3d shift = first == 0 ? Vec3d{} : shift_towards(centre, own_centre);
      for (const int piece : pieces) shifts[piece] = shifts_[piece].value_or(Vec3d{}) + shift;
      atoms += own_atoms;
      centre = centre + (own_atoms / atoms) * (own_centre + shift - centre);
    }
    return shifts;
  }

 private:
  struct Contact {
    double squared_distance;
    int piece;
    Vec3d shift;  // which brings that piece to the contact

    bool operator<(const Contact& other) const { return squared_distance > other.squared_distance; }
  };

  [[nodiscard]] Cell cell_of(Vec3d position) const {
    const Vec3d s = box_.to_fractional(position);
    Cell cell{};
    for (int axis = 0; axis < 3; ++axis)
      cell[axis] = static_cast<int>((s[axis] - std::floor(s[axis])) * cells_[axis]) % cells_[axis];
    return cell;
  }

  void add(const Patch& atom) {
    if (patches_.empty() || patches_.back().cell != atom.cell || patches_.back().piece != atom.piece) {
      patches_of_[atom.piece].push_back(patches_.size());
      patches_.push_back(atom);
      return;
    }
    Patch& patch = patches_.back();
    patch.centre = patch.centre + (1.0 / ++patch.atoms) * box_.nearest_image(atom.centre - patch.centre);
  }

  [[nodiscard]] Vec3d shift_towards(Vec3d target, Vec3d position) const {
    return box_.nearest_image(position - target) - (position - target);
  }

  std::vector<int> place_all_that_touch(int first) {
    std::vector<int> placed;
    for (contacts_.push({0, first, {}}); !contacts_.empty();) {
      const Contact contact = contacts_.top();
      contacts_.pop();
      if (shifts_[contact.piece]) continue;
      shifts_[contact.piece] = contact.shift;
      placed.push_back(contact.piece);
      for (const std::size_t patch : patches_of_[contact.piece]) find_contacts(patches_[patch], contact.shift);
    }
    return placed;
  }

  void find_contacts(const Patch& patch, Vec3d own_shift) {
    const Vec3d place = patch.centre + own_shift;
    for (int neighbour = 0; neighbour < 27; ++neighbour) {
      Cell cell{neighbour % 3, neighbour / 3 % 3, neighbour / 9};
      for (int axis = 0; axis < 3; ++axis)
        cell[axis] = (patch.cell[axis] + cell[axis] - 1 + cells_[axis]) % cells_[axis];
      for (auto other = std::ranges::lower_bound(patches_, cell, {}, &Patch::cell);
           other != patches_.end() && other->cell == cell; ++other) {
        if (shifts_[other->piece]) continue;
        const Vec3d shift = shift_towards(place, other->centre);
        contacts_.push({norm2(other->centre + shift - place), other->piece, shift});
      }
    }
  }

  // With the number of atoms.
  [[nodiscard]] std::pair<Vec3d, double> centre_of(const std::vector<int>& pieces) const {
    Vec3d sum{};
    double atoms = 0;
    for (const int piece : pieces) {
      for (const std::size_t index : patches_of_[piece]) {
        const Patch& patch = patches_[index];
        sum = sum + static_cast<double>(patch.atoms) * (patch.centre + shifts_[piece].value_or(Vec3d{}));
        atoms += patch.atoms;
      }
    }
    return {(1 / atoms) * sum, atoms};
  }

  const Box& box_;
  Cell cells_{};
  std::vector<Patch> patches_;  // by cell
  std::vector<std::vector<std::size_t>> patches_of_;
  std::vector<std::optional<Vec3d>> shifts_;  // of the pieces that are placed, within their set of touching ones
  std::priority_queue<Contact> contacts_;     // the closest on top
};

}  // namespace

void join_pieces(const Box& box, std::span<const int> piece_of, int pieces, std::span<Vec3d> positions) {
  const std::vector<Vec3d> shifts = Joiner(box, piece_of, pieces, positions).shifts();
  for (std::size_t i = 0; i < positions.size(); ++i) positions[i] = positions[i] + shifts[piece_of[i]];
}

}  // namespace tessera
