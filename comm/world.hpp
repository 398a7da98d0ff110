// The ranks of a simulation, and what their hosts tell each other outside the step loop.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "comm/communicator.hpp"

namespace tessera {

// A rank's node. All ranks of the job there share its cores and GPUs, whichever simulations they belong to.
struct Node {
  int number = 0;  // the lowest rank of the job on it
  std::shared_ptr<Communicator> ranks;
};

// Each function but the accessors must be called by all ranks. Copies share the communicator.
class World {
 public:
  World(std::shared_ptr<Communicator> ranks, Node node)
      : ranks_(std::move(ranks)), node_(std::move(node)), rank_(ranks_->rank()), size_(ranks_->size()) {}

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool is_root() const { return rank_ == 0; }
  [[nodiscard]] Communicator& communicator() const { return *ranks_; }
  [[nodiscard]] const Node& node() const { return node_; }
  [[nodiscard]] int rank_on_node() const { return node_.ranks->rank(); }
  [[nodiscard]] int ranks_on_node() const { return node_.ranks->size(); }
  // The job's ranks on this node, those of other simulations too.
  [[nodiscard]] World node_mates() const { return {node_.ranks, node_}; }

  // The ranks that name the same part, in their order. Its messages never meet those of another World.
  [[nodiscard]] World split(int part) const { return {ranks_->split(part), node_}; }
  [[nodiscard]] bool is_on_one_node() const;

  // Every rank's values, on every rank.
  template <class T>
  [[nodiscard]] std::vector<std::vector<T>> all_gather(const std::vector<T>& own) const {
    return split_join(own, from_each(static_cast<int>(own.size())));
  }

  // The same in one message, where all have equally many.
  template <class T>
  [[nodiscard]] std::vector<std::vector<T>> all_gather_alike(const std::vector<T>& own) const {
    return split_join(own, std::vector(size_, static_cast<int>(own.size())));
  }

  // All ranks' values one after another on the root, and nothing elsewhere.
  template <class T>
  [[nodiscard]] std::vector<T> gather(const std::vector<T>& own) const {
    return join(own, from_each(static_cast<int>(own.size())), false);
  }

  // The reverse: a rank's part of the root's values, with the root's count for each rank.
  template <class T>
  [[nodiscard]] std::vector<T> scatter(std::vector<T> whole, std::vector<int> counts) const {
    if (size_ == 1) return whole;
    broadcast(counts);
    std::vector<T> own(counts[rank_]);
    ranks_->scatter(std::as_bytes(std::span(whole)), std::as_writable_bytes(std::span(own)), sizeof(T), counts);
    return own;
  }

  // One value of every rank, on every rank.
  template <class T>
  [[nodiscard]] std::vector<T> from_each(const T& value) const {
    return join(std::vector<T>{value}, std::vector<int>(size_, 1), true);
  }

  template <class T>
  [[nodiscard]] T from_root(T value) const {
    ranks_->broadcast(std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }

  // Replaces the other ranks' values with the root's.
  template <class Container>
  void broadcast(Container& values) const {
    values.resize(from_root(values.size()));
    ranks_->broadcast(std::as_writable_bytes(std::span(values.data(), values.size())));
  }

  // The bits that are set on any rank.
  [[nodiscard]] unsigned any_of(unsigned bits) const { return ranks_->any_of(bits); }

  // Runs a task that does not wait for a rank that has thrown. If it throws on any rank, all ranks throw the same
  // SharedError.
  void together(const std::function<void()>& task) const;

 private:
  template <class T>
  [[nodiscard]] std::vector<T> join(const std::vector<T>& own, const std::vector<int>& counts, bool everywhere) const {
    std::size_t total = 0;
    for (const int count : counts) total += count;
    std::vector<T> joined(everywhere || is_root() ? total : 0);
    ranks_->join(
        {std::as_bytes(std::span(own)), std::as_writable_bytes(std::span(joined)), sizeof(T), counts, everywhere});
    return joined;
  }

  template <class T>
  [[nodiscard]] std::vector<std::vector<T>> split_join(const std::vector<T>& own,
                                                       const std::vector<int>& counts) const {
    const std::vector<T> joined = join(own, counts, true);
    std::vector<std::vector<T>> values;
    auto next = joined.begin();
    for (const int count : counts) {
      values.emplace_back(next, next + count);
      next += count;
    }
    return values;
  }

  std::shared_ptr<Communicator> ranks_;
  Node node_;
  int rank_;
  int size_;
};

}  // namespace tessera
