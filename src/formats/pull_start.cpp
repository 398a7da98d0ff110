#include "formats/pull_start.hpp"

#include "physics/pull/calculation.hpp"

namespace tessera {
namespace {

using P = DoublePrecision;

// The readers have no threads.
struct SerialBackend {
  using Precision = P;
  template <class T>
  using Buffer = std::vector<T>;

  struct Stream {
    template <class Body>
    void for_each(int count, Body body) {
      for (int i = 0; i < count; ++i) body(i);
    }
    template <class Body>
    void for_each_batched(int count, Body body) {
      for_each(count, body);
    }
    template <class T>
    std::vector<T> download(const T* data, std::size_t count) {
      return {data, data + count};
    }
  };
};

struct WholeSystem {
  struct Members {
    const Unwrapped<P>* places;

    [[nodiscard]] static bool has(int /*member*/) { return true; }
    [[nodiscard]] Unwrapped<P> place(int member) const { return places[member]; }
  };

  struct Start {
    PullTime now;

    [[nodiscard]] std::int64_t step() const { return now.step; }
    [[nodiscard]] double time() const { return now.time; }
  };

  Members atoms;
  Start clock;

  static void add_up(std::span<std::int64_t> /*words*/) {}
};

}  // namespace

std::vector<double> pull_values(const Pull& pull, const Box& cell, const std::vector<Vec3d>& positions,
                                std::int64_t step, double time, const Location& where) {
  const Box box = cell == Box{} ? Box{{Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}}} : cell.reduced();
  const Lattice<P> lattice(box);
  const PullTables tables(pull);
  std::vector<Unwrapped<P>> places;
  places.reserve(tables.atoms.size());
  for (const int atom : tables.atoms) places.push_back(Unwrapped<P>::at(box, positions[atom]));

  std::vector<Vec3d> references(tables.centres.size());
  PullCalculation<SerialBackend> calculation(pull, tables, &lattice, references.data());
  SerialBackend::Stream stream;
  const WholeSystem site{{places.data()}, {{step, time}}};
  calculation.find_references(stream, site);
  calculation.read(stream, site);
  if (const std::optional<std::string> trouble = calculation.trouble(stream)) throw InputError(where, *trouble);

  std::vector<double> values;
  for (const PullReading& reading : calculation.readings(stream)) values.push_back(reading.value);
  return values;
}

}  // namespace tessera
