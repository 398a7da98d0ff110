#include "engine/doctor/doctor.hpp"

#include <fmt/core.h>

#include <iostream>

#include "comm/gpu_assignment.hpp"
#include "comm/transport_check.hpp"
#include "comm/versions.hpp"
#include "core/host_backend.hpp"
#include "engine/doctor/gpu_checks.hpp"
#include "engine/doctor/water_check.hpp"
#include "engine/version.hpp"

namespace tessera {
namespace {

std::string describe(const std::optional<Gpu>& gpu) {
  if (!gpu) return "no GPU";
  constexpr std::array kModes{"default", "exclusive", "prohibited"};
  const char* mps = "unknown";
  if (gpu->uses_mps) mps = *gpu->uses_mps ? "on" : "off";
  return fmt::format("{}, compute capability {}.{}, {} compute mode, MPS {}", gpu->name, gpu->capability / 10,
                     gpu->capability % 10, kModes.at(static_cast<int>(gpu->mode)), mps);
}

class Doctor {
 public:
  Doctor(const World& world, Watchdog& watchdog) : world_(world), watchdog_(watchdog) {}

  void run() {
    report_software();
    report_ranks();
    test("testing MPI", "MPI on host memory", [&] {
      check_transport<HostBackend>(world_, *make_transport(world_, Nodes::of(world_), make_mpi_network(world_), false));
    });

    watchdog_.progress("setting up the devices");
    const Hardware hardware(world_, {DeviceChoice::kAuto, TransportChoice::kMpi}, &watchdog_);
    if (hardware.on_gpu()) {
      test_gpus(hardware);
    } else {
      print("skipped", "the GPU's tests, since there is no GPU");
    }
    watchdog_.progress("testing a box of water");
    print("ok", check_water(world_, hardware.on_gpu()));
  }

 private:
  void print(const std::string& label, const std::string& text) const {
    if (world_.is_root()) std::cout << fmt::format("{:<10}{}\n", label, text) << std::flush;
  }

  void report_software() const {
    print("Tessera", describe_tessera());
    print("CUDA", describe_cuda());
    print("Driver", describe_driver());
    print("GPU code", describe_gpu_code());
    if constexpr (TESSERA_HAS_CUDA) {
      print("cuFFT", describe_cufft());
    } else {
      print("cuFFT", "not in this build");
    }
    print("NCCL", describe_nccl());
    print("MPI", describe_mpi());
  }

  // Every rank gets its line before one broken GPU ends the job.
  void report_ranks() const {
    watchdog_.progress("opening the GPU");
    std::string line = host_name() + ": ";
    try {
      const std::optional<Gpu> gpu = claim_gpu(world_);
      line += describe(gpu) + (gpu ? "; driver " + describe_driver() : "");
    } catch (const std::exception& error) {
      line += error.what();
    }
    const auto lines = world_.all_gather(std::vector(line.begin(), line.end()));
    for (int rank = 0; rank < world_.size(); ++rank)
      print(fmt::format("Rank {}", rank), {lines[rank].begin(), lines[rank].end()});
  }

  void test(const char* phase, const char* subject, const std::function<void()>& check) const {
    watchdog_.progress(phase);
    check();
    print("ok", subject);
  }

  void test_gpus([[maybe_unused]] const Hardware& hardware) const {
    if constexpr (TESSERA_HAS_CUDA) {
      test("testing a kernel", "a kernel", [&] { world_.together(check_kernel); });
      test("testing cuFFT", "an FFT", [&] { world_.together(check_fft); });
      test_transport(hardware, TransportChoice::kMpi, "testing MPI on GPU memory");
      test_transport(hardware, TransportChoice::kNccl, "testing NCCL");
      test_transport(hardware, TransportChoice::kPeer, "testing peer memory");
      if (hardware.nodes().count() > 1) test_transport(hardware, TransportChoice::kGin, "testing GIN");
    }
  }

  // One that this hardware or build cannot have is no fault.
  void test_transport(const Hardware& hardware, TransportChoice choice, const char* phase) const {
    const std::string subject = fmt::format("transport {}", name_of(choice));
    try {
      test(phase, subject.c_str(), [&] { static_cast<void>(hardware.start_transport(choice)); });
    } catch (const SharedError& error) {
      if (error.status() != SharedError::kBadInput) throw SharedError(fmt::format("{}: {}", subject, error.what()));
      print("skipped", fmt::format("{}, since {}", subject, error.what()));
    }
  }

  const World& world_;
  Watchdog& watchdog_;
};

}  // namespace

void run_doctor(const World& world, Watchdog& watchdog) { Doctor(world, watchdog).run(); }

}  // namespace tessera
