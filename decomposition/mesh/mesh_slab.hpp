#pragma once

#include <optional>

#include "decomposition/mesh/shares.hpp"
#include "decomposition/phase_timer.hpp"
#include "decomposition/route.hpp"
#include "physics/mesh_convolution.hpp"

namespace tessera {

// A slab's spectrum is a matrix of planes by columns. In transit it is cut into one such matrix for each rank.
struct Transposition {
  int planes;
  Shares columns;

  [[nodiscard]] HOST_DEVICE int place_in_transit(int i) const {
    const int rank = columns.owner(i % columns.total);
    return planes * columns.first(rank) + i / columns.total * columns.count(rank) + i % columns.total -
           columns.first(rank);
  }
};

// One rank's part of a mesh that all ranks solve together. It holds a slab of planes along x and transforms those; then
// the ranks trade, so that each has whole columns along x to transform and convolve; then they trade back.
template <class Platform>
class MeshSlab {
 public:
  using B = typename Platform::Backend;
  using P = typename B::Precision;
  using Real = typename P::Real;
  using Stream = typename B::Stream;

  // All ranks call this, and solve.
  MeshSlab(Stream& stream, int rank, int ranks, Transport& transport, const MeshSetup& setup, const Lattice<P>* lattice)
      : setup_(setup),
        rank_(rank),
        planes_(Shares::among(ranks, setup.points.x)),
        columns_(Shares::among(ranks, setup.spectrum_columns())),
        influence_(influence_of(setup), lattice),
        charge_sums_(own_planes() * setup.points.y * setup.points.z),
        values_(charge_sums_.size()),
        plane_spectra_(own_planes() * columns_.total),
        column_spectra_(planes_.total * own_columns()),
        to_columns_(transport),
        to_planes_(transport) {
    if (own_planes() > 0) plane_fft_.emplace(std::vector{setup.points.y, setup.points.z}, own_planes());
    if (own_columns() > 0) column_fft_.emplace(planes_.total, own_columns());

    std::vector<Parcel> of_own_planes;
    std::vector<Parcel> of_own_columns;
    for (int peer = 0; peer < ranks; ++peer) {
      of_own_planes.push_back({peer, static_cast<std::size_t>(own_planes() * columns_.count(peer))});
      of_own_columns.push_back({peer, static_cast<std::size_t>(planes_.count(peer) * own_columns())});
    }
    to_columns_.plan(stream, of_own_planes, of_own_columns);
    to_planes_.plan(stream, of_own_columns, of_own_planes);
  }

  [[nodiscard]] Shares planes() const { return planes_; }
  [[nodiscard]] typename P::Int* charges() { return charge_sums_.data(); }
  [[nodiscard]] const Real* potential() const { return values_.data(); }

  // From the charges, which it clears, to the potential.
  void solve(Stream& stream, const ScalarSums& sums, Faults faults, PhaseTimer<B>& timer) {
    timer.time(Phase::kPmeFft, stream, [&] { transform_planes(stream, faults); });
    timer.time(Phase::kPmeWait, stream, [&] { to_columns_.await(stream); });
    timer.time(Phase::kPmeFft, stream, [&] { convolve_columns(stream, sums); });
    timer.time(Phase::kPmeWait, stream, [&] { receive_planes(stream); });
    if (plane_fft_)
      timer.time(Phase::kPmeFft, stream, [&] { plane_fft_->backward(stream, plane_spectra_.data(), values_.data()); });
  }

  // The stages of solve. nvcc allows a kernel's lambda only in a public function.

  void transform_planes(Stream& stream, Faults faults) {
    stream.for_each(static_cast<int>(values_.size()) / kPointsPerRun,
                    TakeCharges<P>{charges(), values_.data(), static_cast<Real>(1 / setup_.charge_scale<P>()), faults});
    Complex<Real>* spectra = plane_spectra_.data();
    if (plane_fft_) plane_fft_->forward(stream, values_.data(), spectra);
    const Outbox<Complex<Real>> outgoing = to_columns_.outgoing();
    const Transposition order{own_planes(), columns_};
    to_columns_.send(stream, to_columns_.outgoing_size(),
                     [=] HOST_DEVICE(int i) { outgoing[order.place_in_transit(i)] = spectra[i]; });
  }

  void convolve_columns(Stream& stream, const ScalarSums& sums) {
    if constexpr (B::kOnGpu) {
      if (const auto sender = Platform::ColumnSender::for_length(planes_.total); sender && own_columns() > 0) {
        return to_planes_.send_by(stream, [&](const Signals& signals) {
          sender->send(stream,
                       {columns_.first(rank_), own_columns(), half_spectrum(setup_.points).z, to_columns_.incoming(),
                        to_planes_.outgoing().parcels, planes_.length},
                       influence_.adding_to(sums), signals);
        });
      }
    }
    Complex<Real>* spectra = column_spectra_.data();
    const int size = to_planes_.outgoing_size();
    if (column_fft_) {
      column_fft_->forward(stream, to_columns_.incoming(), spectra);
      stream.for_each(
          size, Convolve<Influence<P>>{spectra, influence_.adding_to(sums), columns_.first(rank_), own_columns()});
      column_fft_->backward(stream, spectra);
    }
    const Outbox<Complex<Real>> outgoing = to_planes_.outgoing();
    to_planes_.send(stream, size, [=] HOST_DEVICE(int i) { outgoing[i] = spectra[i]; });
  }

  void receive_planes(Stream& stream) {
    Complex<Real>* spectra = plane_spectra_.data();
    const Complex<Real>* incoming = to_planes_.incoming();
    const Transposition order{own_planes(), columns_};
    to_planes_.receive(stream, to_planes_.incoming_size(),
                       [=] HOST_DEVICE(int i) { spectra[i] = incoming[order.place_in_transit(i)]; });
  }

 private:
  template <class T>
  using Buffer = typename B::template Buffer<T>;

  [[nodiscard]] int own_planes() const { return planes_.count(rank_); }
  [[nodiscard]] int own_columns() const { return columns_.count(rank_); }

  MeshSetup setup_;
  int rank_;
  Shares planes_;
  Shares columns_;
  InfluenceTables<B> influence_;
  Buffer<typename P::Int> charge_sums_;
  Buffer<Real> values_;
  Buffer<Complex<Real>> plane_spectra_, column_spectra_;
  // With more ranks than planes or columns, some have none.
  std::optional<typename Platform::RealFft> plane_fft_;
  std::optional<typename Platform::ColumnFft> column_fft_;
  Route<B, Complex<Real>> to_columns_, to_planes_;
};

}  // namespace tessera
