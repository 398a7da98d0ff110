#pragma once

#include <vector>

#include "comm/transport.hpp"
#include "core/math.hpp"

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

// An exchange that every step repeats until the next search. Where the transport allows it, the outbox is the
// receivers' own memory; so between two deliveries, another route must bring their answer.
template <class B, class T>
class Route {
 public:
  using Stream = typename B::Stream;

  explicit Route(Transport& transport) : transport_(transport), mailbox_(transport.make_mailbox()) {}

  // All ranks call this. Sizes count elements.
  void plan(Stream& stream, std::vector<Parcel> sends, std::vector<Parcel> receives) {
    const std::vector<int> starts = drop_empty(sends);
    outgoing_size_ = starts.back();
    incoming_size_ = drop_empty(receives).back();
    transport_.note_route(in_bytes(sends), in_bytes(receives));
    const Mailbox::Addresses addresses =
        mailbox_ ? mailbox_->connect(in_bytes(sends), in_bytes(receives)) : use_own_buffers(sends, receives);
    stream.upload(addresses.outgoing, parcels_);
    stream.upload(starts, starts_);
    incoming_ = static_cast<const T*>(addresses.incoming);
  }

  [[nodiscard]] int outgoing_size() const { return outgoing_size_; }
  [[nodiscard]] int incoming_size() const { return incoming_size_; }
  [[nodiscard]] Outbox<T> outgoing() const {
    return {parcels_.data(), starts_.data(), static_cast<int>(parcels_.size())};
  }
  [[nodiscard]] const T* incoming() const { return incoming_; }

  void deliver(Stream& stream) {
    mailbox_ ? mailbox_->deliver(stream.handle()) : transport_.exchange(messages_, stream.handle());
  }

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

  Mailbox::Addresses use_own_buffers(const std::vector<Parcel>& sends, const std::vector<Parcel>& receives) {
    sent_.resize(outgoing_size_);
    received_.resize(incoming_size_);
    messages_ = Exchange::of(sends, sent_.data(), receives, received_.data());
    Mailbox::Addresses addresses{{}, received_.data()};
    T* next = sent_.data();
    for (const Parcel& parcel : sends) addresses.outgoing.push_back(std::exchange(next, next + parcel.size));
    return addresses;
  }

  Transport& transport_;
  std::unique_ptr<Mailbox> mailbox_;
  int outgoing_size_ = 0;
  int incoming_size_ = 0;
  Buffer<void*> parcels_;
  Buffer<int> starts_;
  const T* incoming_ = nullptr;
  Buffer<T> sent_, received_;
  Exchange messages_;
};

}  // namespace tessera
