#include "engine/output/background_writer.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "core/background_work.hpp"

namespace tessera {
namespace {

// Each simulation of a set has a writer. NetCDF is for one thread at a time, and so are most builds of HDF5.
std::mutex libraries;

}  // namespace

BackgroundWriter::BackgroundWriter() : thread_([this](const std::stop_token& stop) { work_through_tasks(stop); }) {}

void BackgroundWriter::submit(std::function<void()> task, std::size_t bytes) {
  constexpr std::size_t kLeastBytes = 4096;
  bytes = std::max(bytes, kLeastBytes);
  const std::scoped_lock lock(mutex_);
  tasks_.push_back({[task = std::move(task), busy = std::make_shared<BackgroundWork>()] { task(); }, bytes});
  backlog_ += bytes;
  room_ = std::max(room_, 2 * bytes);
  changed_.notify_all();
}

bool BackgroundWriter::has_reached(Goal goal) {
  const std::scoped_lock lock(mutex_);
  return is_within(goal);
}

bool BackgroundWriter::wait_for(Goal goal, std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, patience, [&] { return is_within(goal); });
}

std::exception_ptr BackgroundWriter::failure() {
  const std::scoped_lock lock(mutex_);
  return failure_;
}

bool BackgroundWriter::wait_for_task(std::unique_lock<std::mutex>& lock, const std::stop_token& stop) {
  if (!tasks_.empty()) return true;
  if (!changed_.wait(lock, stop, [&] { return !tasks_.empty(); })) return false;
  // Tasks come when the GPU has run dry. The run may share its core with this thread, and refills the GPU first.
  constexpr std::chrono::milliseconds kHeadStart{2};
  lock.unlock();
  std::this_thread::sleep_for(kHeadStart);
  lock.lock();
  return true;
}

void BackgroundWriter::work_through_tasks(const std::stop_token& stop) {
  std::exception_ptr failure;
  std::unique_lock lock(mutex_);
  while (wait_for_task(lock, stop)) {
    Task task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    try {
      const std::scoped_lock alone(libraries);
      if (!failure) task.work();
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    task.work = nullptr;  // which frees its data
    lock.lock();
    failure_ = failure;
    backlog_ -= task.bytes;
    changed_.notify_all();
  }
}

}  // namespace tessera
