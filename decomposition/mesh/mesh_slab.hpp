#pragma once

#include <optional>

#include "core/shares.hpp"
#include "decomposition/phase_timer.hpp"
#include "decomposition/route.hpp"
#include "physics/mesh_convolution.hpp"
#include "physics/transposition.hpp"

namespace tessera {

template <class P>
struct ConvertCharge {
  TakeCharges<P> grid;

  HOST_DEVICE void operator()(int point, typename P::Int sum) const { grid.charges[point] = grid.convert(sum); }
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
        columns_(Shares::among(ranks, SpectrumColumns::all_of(setup.points).count)),
        own_columns_{columns_.first(rank), columns_.count(rank), half_spectrum(setup.points).z},
        influence_(influence_of(setup), lattice),
        values_(own_planes() * setup.points.y * setup.points.z),
        plane_spectra_(own_planes() * columns_.total),
        to_columns_(transport),
        to_planes_(transport) {
    if constexpr (B::kOnGpu) {
      if (own_planes() > 0) courier_ = Platform::PlaneCourier::for_length(setup.points.y);
      if (own_columns_.count > 0) sender_ = Platform::ColumnSender::for_length(planes_.total);
    }
    if (courier_) {
      plane_fft_.emplace(std::vector{setup.points.z}, own_planes() * setup.points.y);
    } else if (own_planes() > 0) {
      plane_fft_.emplace(std::vector{setup.points.y, setup.points.z}, own_planes());
    }
    if (!sender_ && own_columns_.count > 0) {
      column_fft_.emplace(planes_.total, own_columns_.count);
      column_spectra_.resize(column_points());
    }

    std::vector<Parcel> of_own_planes;
    std::vector<Parcel> of_own_columns;
    for (int peer = 0; peer < ranks; ++peer) {
      of_own_planes.push_back({peer, static_cast<std::size_t>(own_planes() * columns_.count(peer))});
      of_own_columns.push_back({peer, static_cast<std::size_t>(planes_.count(peer) * own_columns_.count)});
    }
    to_columns_.plan(stream, of_own_planes, of_own_columns);
    to_planes_.plan(stream, of_own_columns, of_own_planes);
  }

  [[nodiscard]] Shares planes() const { return planes_; }
  [[nodiscard]] ConvertCharge<P> charge_sink(Faults faults) {
    return {{nullptr, values_.data(), static_cast<Real>(1 / setup_.charge_scale<P>()), faults}};
  }
  [[nodiscard]] const Real* potential() const { return values_.data(); }

  // After each search, as the caller may have set another box. Beside the pairs, computing the influence function would
  // hold up the columns' kernel.
  void store_influence(Stream& stream) {
    if (!sender_ || setup_.box_changes) return;
    stored_influence_.resize(column_points());
    Real* values = stored_influence_.data();
    const Influence<P> influence = influence_.adding_to({});
    const SpectrumColumns columns = own_columns_;
    stream.for_each(static_cast<int>(stored_influence_.size()),
                    [=] HOST_DEVICE(int i) { values[i] = influence.at(columns.component(i), 0, i); });
  }

  // From the charges to the potential.
  void solve(Stream& stream, const ScalarSums& sums, PhaseTimer<B>& timer) {
    timer.time(Phase::kPmeFft, stream, [&] { transform_planes(stream); });
    timer.time(Phase::kPmeWait, stream, [&] { to_columns_.await(stream); });
    timer.time(Phase::kPmeFft, stream, [&] { convolve_columns(stream, sums); });
    timer.time(Phase::kPmeWait, stream, [&] { receive_planes(stream); });
    if (plane_fft_)
      timer.time(Phase::kPmeFft, stream, [&] { plane_fft_->backward(stream, plane_spectra_.data(), values_.data()); });
  }

  // The stages of solve. nvcc allows a kernel's lambda only in a public function.

  void transform_planes(Stream& stream) {
    Complex<Real>* spectra = plane_spectra_.data();
    if (plane_fft_) plane_fft_->forward(stream, values_.data(), spectra);
    const Outbox<Complex<Real>> outgoing = to_columns_.outgoing();
    const Transposition order{own_planes(), columns_};
    if constexpr (B::kOnGpu) {
      if (courier_) {
        return to_columns_.send_by(stream, [&](const Signals& signals) {
          courier_->send(stream, {order, own_columns_.row_length, spectra}, outgoing.parcels, signals);
        });
      }
    }
    to_columns_.send(stream, to_columns_.outgoing_size(),
                     [=] HOST_DEVICE(int i) { outgoing[order.place_in_transit(i)] = spectra[i]; });
  }

  void convolve_columns(Stream& stream, const ScalarSums& sums) {
    if constexpr (B::kOnGpu) {
      if (sender_) {
        return to_planes_.send_by(stream, [&](const Signals& signals) {
          const auto send_with = [&](const auto& influence) {
            sender_->send(stream, {own_columns_, to_columns_.incoming(), to_planes_.outgoing().parcels, planes_.length},
                          influence, signals);
          };
          sums || setup_.box_changes ? send_with(influence_.adding_to(sums))
                                     : send_with(StoredInfluence<Real>{stored_influence_.data(), own_columns_});
        });
      }
    }
    Complex<Real>* spectra = column_spectra_.data();
    const int size = to_planes_.outgoing_size();
    if (column_fft_) {
      column_fft_->forward(stream, to_columns_.incoming(), spectra);
      stream.for_each(size, Convolve<Influence<P>>{spectra, influence_.adding_to(sums), own_columns_});
      column_fft_->backward(stream, spectra);
    }
    const Outbox<Complex<Real>> outgoing = to_planes_.outgoing();
    to_planes_.send(stream, size, [=] HOST_DEVICE(int i) { outgoing[i] = spectra[i]; });
  }

  void receive_planes(Stream& stream) {
    Complex<Real>* spectra = plane_spectra_.data();
    const Complex<Real>* incoming = to_planes_.incoming();
    const Transposition order{own_planes(), columns_};
    if constexpr (B::kOnGpu) {
      if (courier_) {
        to_planes_.await(stream);
        return courier_->receive(stream, {order, own_columns_.row_length, spectra}, incoming);
      }
    }
    to_planes_.receive(stream, to_planes_.incoming_size(),
                       [=] HOST_DEVICE(int i) { spectra[i] = incoming[order.place_in_transit(i)]; });
  }

 private:
  template <class T>
  using Buffer = typename B::template Buffer<T>;

  [[nodiscard]] int own_planes() const { return planes_.count(rank_); }
  [[nodiscard]] int column_points() const { return planes_.total * own_columns_.count; }

  MeshSetup setup_;
  int rank_;
  Shares planes_;
  Shares columns_;
  SpectrumColumns own_columns_;
  InfluenceTables<B> influence_;
  Buffer<Real> values_, stored_influence_;
  Buffer<Complex<Real>> plane_spectra_, column_spectra_;
  // It transforms along y, and leaves z to the planes' transform.
  std::optional<typename Platform::PlaneCourier> courier_;
  // It takes the place of the columns' transform.
  std::optional<typename Platform::ColumnSender> sender_;
  // With more ranks than planes or columns, some have none.
  std::optional<typename Platform::RealFft> plane_fft_;
  std::optional<typename Platform::ColumnFft> column_fft_;
  Route<B, Complex<Real>> to_columns_, to_planes_;
};

}  // namespace tessera
