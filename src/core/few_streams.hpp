#pragma once

#include <memory>

namespace tessera {

// The device streams that this thread makes while it lives are all one, but for those of the highest priority. Graphs
// then have fewer branches, and cost less to launch. That pays where other simulations keep the GPU busy.
class FewStreams {
 public:
  FewStreams() { current() = &stream_; }
  FewStreams(const FewStreams&) = delete;
  FewStreams& operator=(const FewStreams&) = delete;
  ~FewStreams() { current() = nullptr; }

  // Null if there is no such object. It is empty until the first stream is made.
  static std::shared_ptr<void>*& current() {
    thread_local std::shared_ptr<void>* stream = nullptr;
    return stream;
  }

 private:
  std::shared_ptr<void> stream_;
};

}  // namespace tessera
