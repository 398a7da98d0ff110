// What a minimiser sees of the system. All ranks make the same calls, and get the same answers.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/observables.hpp"
#include "model/snapshot.hpp"
#include "model/state.hpp"

namespace tessera {

// Names three doubles for each atom, which stay on the device of the rank that owns the atom.
enum class Vector : int {};

struct Multiple {
  double factor;
  Vector vector;
};

class SymmetricMatrix {
 public:
  virtual ~SymmetricMatrix() = default;

  virtual void set_to_multiple_of_identity(double value) = 0;
  virtual void multiply(Vector result, Vector x) = 0;

  // Adds x y^T + y x^T.
  virtual void add_outer_products(Vector x, Vector y) = 0;

  // A matrix too large for a checkpoint is left out. `restore` returns whether the snapshot has one.
  virtual void save(Snapshot& snapshot) = 0;
  virtual bool restore(const Snapshot& snapshot) = 0;
};

class VectorSpace {
 public:
  virtual ~VectorSpace() = default;

  // These two do not communicate. The matrix lies on the root; if it does not fit there, this throws InputError.
  virtual Vector new_vector() = 0;
  virtual std::unique_ptr<SymmetricMatrix> new_matrix() = 0;

  // Each takes up to kMostVectors in one pass, and `dots` then waits once.
  static constexpr std::size_t kMostVectors = 21;
  virtual void add_up(Vector result, const std::vector<Multiple>& terms) = 0;
  virtual std::vector<double> dots(Vector x, const std::vector<Vector>& others) = 0;

  // Over the atoms.
  virtual double largest_norm(Vector x) = 0;

  // On the root, in input order.
  virtual std::vector<Vec3d> gather(Vector x) = 0;

  // From the root's secants.
  virtual void restore(Vector result, const Snapshot& snapshot, const std::string& name) = 0;

  void combine(Vector result, double a, Vector x, double b, Vector y) { add_up(result, {{a, x}, {b, y}}); }
  void scale(Vector result, double a, Vector x) { add_up(result, {{a, x}}); }
  double dot(Vector x, Vector y) { return dots(x, {y}).front(); }
};

// The potential energy around a base point, which starts at the coordinates as given, or at a snapshot's.
class Landscape {
 public:
  virtual ~Landscape() = default;

  virtual VectorSpace& vectors() = 0;

  // Moves the atoms to the base point plus `length` times `direction`, and from there onto their constraints. The
  // forces are without the parts that the constraints bear. Empty if the constraints fail or a force is not finite.
  virtual std::optional<Observables> probe(double length, Vector direction, Vector forces) = 0;

  // Makes the last probe the base point.
  virtual void settle() = 0;

  // That of the last probe, on the root.
  virtual State state() = 0;
  virtual Snapshot snapshot() = 0;

  // In place of the first probe, with the snapshot that the landscape was made from: repeats the probe before that.
  virtual std::optional<Observables> resume(const Snapshot& snapshot, Vector forces) = 0;
};

}  // namespace tessera
