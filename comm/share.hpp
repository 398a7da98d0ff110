// Gives every rank the root's copy of plain data, standard containers, and structs of those.
#pragma once

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>

#include "comm/world.hpp"
#include "core/fields.hpp"

namespace tessera {

// One walk both writes values into the bytes and reads them back.
class Packet {
 public:
  Packet() = default;
  explicit Packet(std::span<const std::byte> bytes) : unread_(bytes) {}

  std::vector<std::byte> written;

  template <class T>
  void walk(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      copy(std::as_writable_bytes(std::span(&value, 1)));
    } else if constexpr (std::ranges::range<T>) {
      if constexpr (requires { value.resize(0); }) value.resize(passed(value.size()));
      if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
        copy(std::as_writable_bytes(std::span(value)));
      } else {
        for (auto& element : value) walk(element);
      }
    } else {
      std::apply([&](auto&... fields) { (this->walk(fields), ...); }, fields_of(value));
    }
  }

  template <class T>
  void walk(std::optional<T>& value) {
    if (!passed(value.has_value())) return value.reset();
    walk(value ? *value : value.emplace());
  }

  template <class Key, class T>
  void walk(std::map<Key, T>& entries) {
    std::vector<Key> keys;
    keys.reserve(entries.size());
    for (const auto& entry : entries) keys.push_back(entry.first);
    if (unread_) entries.clear();
    for (const Key& key : passed(keys)) walk(entries[key]);
  }

  void walk(std::filesystem::path& path) { path = passed(path.string()); }

 private:
  template <class T>
  T passed(T value) {
    walk(value);
    return value;
  }

  void copy(std::span<std::byte> bytes) {
    if (unread_) {
      std::ranges::copy(unread_->first(bytes.size()), bytes.begin());
      unread_ = unread_->subspan(bytes.size());
    } else {
      written.insert(written.end(), bytes.begin(), bytes.end());
    }
  }

  std::optional<std::span<const std::byte>> unread_;
};

// All ranks call it.
template <class... Values>
void share(const World& world, Values&... values) {
  if (world.size() == 1) return;
  Packet sent;
  if (world.is_root()) (sent.walk(values), ...);
  world.broadcast(sent.written);
  if (world.is_root()) return;
  Packet received(sent.written);
  (received.walk(values), ...);
}

}  // namespace tessera
