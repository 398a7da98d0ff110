#pragma once

#include <vector>

#include "comm/transport.hpp"
#include "core/math.hpp"
#include "decomposition/transfer_loop.hpp"

namespace tessera {

// The elements of several parcels, numbered as one array.
template <class T>
struct Outbox {
  void* const* parcels;
  const int* starts;
  int count;

  HOST_DEVICE T& operator[](int i) const {
    const int parcel = lower_bound_index(starts, count, i + 1) - 1;
    return static_cast<T*>(parcels[parcel])[i - starts[parcel]];
  }
};

// A channel for elements of one type. Between two sends, some answer must come back from each receiver.
template <class B, class T>
class Route {
 public:
  using Stream = typename B::Stream;

  explicit Route(Transport& transport) : Route(transport.make_channel()) {}
  explicit Route(std::unique_ptr<Channel> channel) : channel_(std::move(channel)) {}

  // All ranks call this. Sizes count elements. It outdates the graphs if any rank's have changed.
  void plan(Stream& stream, std::vector<Parcel> sends, std::vector<Parcel> receives) {
    const std::vector<int> starts = drop_empty(sends);
    outgoing_size_ = starts.back();
    incoming_size_ = drop_empty(receives).back();
    const Channel::Addresses& addresses = channel_->connect(in_bytes(sends), in_bytes(receives));
    places_ = addresses.places;
    stream.upload(starts, starts_);
    incoming_ = static_cast<const T*>(addresses.incoming);
  }

  [[nodiscard]] int outgoing_size() const { return outgoing_size_; }
  [[nodiscard]] int incoming_size() const { return incoming_size_; }
  [[nodiscard]] Outbox<T> outgoing() const { return {places_, starts_.data(), static_cast<int>(starts_.size()) - 1}; }
  [[nodiscard]] const T* incoming() const { return incoming_; }

  // The loop fills the outbox, and its kernel signals the receivers.
  template <class Body>
  void send(Stream& stream, int items, const Body& body) {
    send_by(stream, [&](const Signals& signals) { for_each_in_transfer<B>(stream, items, body, {}, signals); });
  }

  // The same, for a kernel that the caller launches.
  template <class Launch>
  void send_by(Stream& stream, Launch launch_kernel) {
    launch_kernel(channel_->before_send(stream.handle(), Channel::kWhole));
    channel_->after_send(stream.handle());
  }

  // The loop's kernel waits for the parcels. It must follow this rank's own send, even of nothing.
  template <class Body>
  void receive(Stream& stream, int items, const Body& body) {
    for_each_in_transfer<B>(stream, items, body, channel_->before_receive(stream.handle()), {});
  }

  // Both in one kernel, which receives here and sends on the other route.
  template <class Body>
  void pass_on(Route& onward, Stream& stream, int items, const Body& body) {
    const Arrivals arrivals = channel_->before_receive(stream.handle());
    onward.send_by(stream,
                   [&](const Signals& signals) { for_each_in_transfer<B>(stream, items, body, arrivals, signals); });
  }

  // For parcels that later kernels read where they are.
  void await(Stream& stream) { receive(stream, 0, Nothing{}); }

  struct Nothing {
    HOST_DEVICE void operator()(int /*item*/) const {}
  };

 private:
  template <class Element>
  using Buffer = typename B::template Buffer<Element>;

  // Returns where each of the others starts, and where the last one ends.
  static std::vector<int> drop_empty(std::vector<Parcel>& parcels) {
    std::erase_if(parcels, [](Parcel parcel) { return parcel.size == 0; });
    std::vector<int> starts{0};
    for (const Parcel& parcel : parcels) starts.push_back(starts.back() + static_cast<int>(parcel.size));
    return starts;
  }

  static std::vector<Parcel> in_bytes(std::vector<Parcel> parcels) {
    for (Parcel& parcel : parcels) parcel.size *= sizeof(T);
    return parcels;
  }

  std::unique_ptr<Channel> channel_;
  int outgoing_size_ = 0;
  int incoming_size_ = 0;
  void* const* places_ = nullptr;
  Buffer<int> starts_;
  const T* incoming_ = nullptr;
};

}  // namespace tessera
