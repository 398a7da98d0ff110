#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace tessera {

// The messages that a rank has received one way, in order. On the GPU it lies in GPU memory and keeps its place there,
// so that a graph can play it.
class Tape {
 public:
  using Buffers = std::vector<std::span<std::byte>>;

  virtual ~Tape() = default;
  virtual void record(const Buffers& buffers, void* stream) = 0;
  // After the recording, and before each playing.
  virtual void rewind() = 0;
  // Fills the buffers. On the GPU, that takes at least this long.
  virtual void play(const Buffers& buffers, double microseconds, void* stream) = 0;
};

std::unique_ptr<Tape> make_host_tape();
std::unique_ptr<Tape> make_gpu_tape();

void finish_gpu_work();

}  // namespace tessera
