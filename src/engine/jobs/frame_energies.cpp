#include "engine/jobs/frame_energies.hpp"

#include <fmt/core.h>

#include <future>

#include "core/box_stretch.hpp"
#include "engine/jobs/deadlines.hpp"
#include "engine/jobs/job_inputs.hpp"
#include "engine/jobs/objections.hpp"
#include "engine/jobs/stop_requests.hpp"
#include "engine/jobs/strongest_term.hpp"
#include "engine/output/frame_outputs.hpp"
#include "engine/output/run_log.hpp"
#include "engine/sharing.hpp"
#include "formats/cutoff.hpp"
#include "formats/trajectories/frame_source.hpp"

namespace tessera {
namespace {

// The root's. It decodes each frame while the one before is computed.
class FramesAhead {
 public:
  FramesAhead(const std::filesystem::path& path, const Inputs& inputs)
      : path_(path), parameters_(inputs.parameters), source_(open_frames(path, inputs.system)) {
    read_ahead();
  }

  std::optional<Frame> next() {
    std::optional<Frame> frame = ahead_.get();
    if (!frame) return frame;
    ++count_;
    read_ahead();
    if (parameters_.nonbonded.electrostatics == Electrostatics::kVacuum) {
      frame->box = {};
    } else if (!(frame->box.volume() > 0)) {
      refuse("it has no box");
    } else if (const double limit = parameters_.periodic_cell(frame->box).shortest_lattice_vector() / 2;
               parameters_.nonbonded.cutoff >= limit) {
      refuse("the cut-off " + cutoff_too_long(limit, "nm"));
    }
    return frame;
  }

  [[noreturn]] void refuse(const std::string& problem) const {
    throw InputError({path_.string()}, fmt::format("frame {}: {}", count_ - 1, problem));
  }

  // These two are for the end.
  [[nodiscard]] std::int64_t count() const { return count_; }
  [[nodiscard]] std::vector<std::string> warnings() const { return source_->warnings(); }

 private:
  void read_ahead() {
    ahead_ = std::async(std::launch::async, [this] { return source_->next(); });
  }

  std::filesystem::path path_;
  const RunParameters& parameters_;
  std::unique_ptr<FrameSource> source_;
  std::int64_t count_ = 0;
  std::future<std::optional<Frame>> ahead_;
};

// Keeps one simulation for as long as the boxes are stretches of one another.
class FrameEvaluator {
 public:
  FrameEvaluator(const World& world, Watchdog& watchdog, const JobRequest& job, Inputs& inputs)
      : world_(world),
        watchdog_(watchdog),
        inputs_(inputs),
        layout_(job.layout(world)),
        hardware_(world, job.hardware, &watchdog) {}

  // Of the root's frame.
  std::optional<Observables> evaluate(const Frame& frame) {
    State state{world_.from_root(frame.box), frame.positions, {}};
    if (!stretch_between(inputs_.state.box, state.box, false)) start_from(state);
    if (!simulation_) make_simulation();
    simulation_->set_state(std::move(state), frame.time);
    std::optional<Measurement> result = simulation_->evaluate({});
    return result ? std::optional(std::move(result->observables)) : std::nullopt;
  }

 private:
  void start_from(State state) {
    const auto scales = [](const PositionRestraint& restraint) { return restraint.centre != Vec3d{}; };
    if (std::ranges::any_of(inputs_.system.position_restraints, scales)) {
      throw SharedError("a frame's box is sheared against that of -c, which the position restraints cannot follow",
                        SharedError::kBadInput);
    }
    simulation_.reset();
    inputs_.state = std::move(state);
  }

  void make_simulation() {
    plan_ = make_shared_plan(world_, inputs_, layout_, Purpose::kFrames);
    allow_for_steps(watchdog_, plan_, hardware_);
    simulation_ = hardware_.make_simulation(inputs_, plan_);
  }

  const World& world_;
  Watchdog& watchdog_;
  Inputs& inputs_;
  RankLayout layout_;
  Hardware hardware_;
  Plan plan_;
  std::unique_ptr<Simulation> simulation_;
};

}  // namespace

void compute_frame_energies(const World& world, Watchdog& watchdog, const JobRequest& job,
                            const FramesRequest& request) {
  watchdog.progress("reading the inputs");
  Inputs inputs = read_job_inputs(world, job, Purpose::kFrames);
  inputs.files_read.push_back(request.trajectory);
  std::optional<FrameOutputs> outputs;
  std::optional<FramesAhead> frames;
  world.together([&] {
    enforce_checks(inputs, job.allowed);
    allow_for_set_up(watchdog, inputs);
    if (!world.is_root()) return;
    outputs.emplace(request, inputs);
    frames.emplace(request.trajectory, inputs);
    print_warnings(inputs);
  });

  watchdog.progress("setting up the devices");
  FrameEvaluator evaluator(world, watchdog, job, inputs);
  const Thermodynamics thermodynamics(inputs);
  std::optional<double> after_first;
  while (true) {
    watchdog.progress("computing a frame");
    std::optional<Frame> frame;
    world.together([&] { frame = frames ? frames->next() : Frame{}; });
    if (world.from_root(frame ? 1 : 0) == 0) break;
    const std::optional<Observables> observables = evaluator.evaluate(*frame);
    world.together([&] {
      if (!world.is_root()) return;
      if (!observables) {
        frames->refuse("a force is not finite, since atoms lie on top of each other." +
                       describe(find_strongest_term(inputs, {frame->box, frame->positions, {}}), inputs));
      }
      EnergyRow row = thermodynamics.row_at_rest(frame->step, *observables);
      row.time = frame->time;
      outputs->write(row);
    });
    if (!after_first) after_first = seconds_running();
  }

  world.together([&] {
    if (!world.is_root()) return;
    outputs->finish();
    for (const std::string& warning : frames->warnings()) fmt::print(stderr, "warning: {}\n", warning);
    const double rate = static_cast<double>(frames->count() - 1) / (seconds_running() - after_first.value());
    fmt::print("{}.energy.csv: {} frames{}\n", request.prefix, frames->count(),
               rate > 0 ? fmt::format(", {:.4g} a second", rate) : "");
  });
}

}  // namespace tessera
