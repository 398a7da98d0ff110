#pragma once

#include <memory>

namespace tessera {

// The device streams that this thread makes while it lives are all one. Their graphs then have no branches, and cost
// the host far less to launch. That pays where other simulations keep the GPU busy.
class OneStream {
 public:
  OneStream() { current() = &stream_; }
  OneStream(const OneStream&) = delete;
  OneStream& operator=(const OneStream&) = delete;
  ~OneStream() { current() = nullptr; }

  // Null if there is no such object. It is empty until the first stream is made.
  static std::shared_ptr<void>*& current() {
    thread_local std::shared_ptr<void>* stream = nullptr;
    return stream;
  }

 private:
  std::shared_ptr<void> stream_;
};

}  // namespace tessera
