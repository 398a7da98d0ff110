#pragma once

#include <map>

#include "decomposition/mesh/block_exchange.hpp"
#include "decomposition/mesh/block_solver.hpp"
#include "decomposition/mesh/coarse_solver.hpp"
#include "decomposition/mesh/mesh_layout.hpp"

namespace tessera {

// Each rank gets its neighbours' charges once and solves its own block, while all ranks sum and solve a coarse level.
//
//   mesh   | spread > send ............ receive > block solve .........| gather each, or
//   coarse |        > to waves > sum .........> convolve > to the mesh | their sum
template <class Platform>
class TwoLevelMesh final : public MeshLayout<Platform> {
 public:
  using Base = MeshLayout<Platform>;
  using B = typename Base::B;
  using Step = typename Base::Step;
  using Stream = typename B::Stream;
  using Real = typename B::Precision::Real;

  TwoLevelMesh(const MeshContext<B>& context, const MeshSetup& setup)
      : Base(context, setup),
        transport_(context.transport),
        gathers_twice_(context.world.size() > 1 &&
                       context.domain.layout().atom_count / context.world.size() < kMostAtomsToGatherTwice),
        exchange_(context.transport),
        coarse_(setup, context.domain.lattice(), context.domain.layout().atom_count) {}

  void plan(Stream& stream, double margin) override {
    const DomainLayout& layout = this->domain_.layout();
    if (const Vec3i reach = local_reach(this->setup_, layout.cell_box); std::exchange(reach_, reach) != reach) {
      outdate_graphs();
      blocks_.clear();
      solvers_.clear();
      local_influence_.emplace(local_influence(this->setup_, reach), this->domain_.lattice());
    }
    if (const auto blocks = mesh_blocks(layout, this->setup_, reach_, margin); blocks != blocks_) {
      outdate_graphs();
      blocks_ = blocks;
      exchange_.plan(stream, blocks_, this->world_.rank());
      coarse_.plan(stream, own().window);
      if (gathers_twice_) coarse_potential_.resize(own().window.size());
      block_ = &solver_for(stream, own().block.extent);
    }
    block_->follow_box(stream);
  }

  void begin(const Step& step) override {
    Stream& stream = this->stream_;
    if (this->setup_.box_changes) {
      beside_.wait_for(stream);
      timed_beside(Phase::kPmeFft, [&] { block_->follow_box(beside_); });
    }
    this->spread(this->home_atoms(own().block), block_->charges().first, step);
  }

  void send(const Step& step) override {
    Stream& stream = this->stream_;
    beside_.wait_for(stream);
    timed_beside(Phase::kPmeFft, [&] {
      coarse_.take_charges(beside_, block_->charges().from(window_corner()));
      if (step.sums) block_->note_own_charges(beside_);
    });
    this->timed(Phase::kPmeSpread, [&] { exchange_.list_strays(stream, block_->charges().first, step.faults()); });
    this->timed(Phase::kPmeWait, [&] { exchange_.send(stream, block_->charges().first); });
  }

  void solve(const Step& step) override {
    Stream& stream = this->stream_;
    stream.wait_for(beside_);
    StagedSum waves =
        coarse_.sum_and_convolve(beside_, this->world_.is_root() ? step.sums : ScalarSums{}, this->timer_);
    waves.receipt = [&] { this->timed(Phase::kPmeWait, [&] { exchange_.receive(stream, block_->charges().first); }); };
    this->world_.size() > 1 ? transport_.sum_in_stages(waves, beside_.handle())
                            : waves.do_in_room([](auto /*words*/) {});
    answers_.wait_for(stream);
    transport_.answer_node(answers_.handle());
    this->timed(Phase::kPmeFft, [&] { block_->solve(stream, step.sums, step.faults()); });
    timed_beside(Phase::kPmeFft, [&] { coarse_.prepare_potential(beside_); });
    gathers_twice_ ? gather_each_level(step) : gather_sum_of_levels(step);
    stream.wait_for(answers_);
  }

 private:
  [[nodiscard]] const MeshBlock& own() const { return blocks_[this->world_.rank()]; }
  [[nodiscard]] Vec3i window_corner() const { return corner_within(own().block, own().window); }

  void gather_sum_of_levels(const Step& step) {
    Stream& stream = this->stream_;
    stream.wait_for(beside_);
    const AddInto<Real> block{block_->potential().from(window_corner())};
    this->timed(Phase::kPmeFft, [&] { coarse_.give_potential(stream, block); });
    this->gather(this->home_atoms(own().block), block_->potential().first, step.forces);
  }

  // More work, but neither level waits for the other.
  void gather_each_level(const Step& step) {
    const StoreIn<Real> window{{coarse_potential_.data(), own().window.extent}};
    timed_beside(Phase::kPmeFft, [&] { coarse_.give_potential(beside_, window); });
    this->gather_forces(beside_, this->home_atoms(own().window), coarse_potential_.data(), step.forces);
    this->gather(this->home_atoms(own().block), block_->potential().first, step.forces);
    this->stream_.wait_for(beside_);
    this->show(this->home_atoms(own().window), coarse_potential_.data());
  }

  template <class Work>
  void timed_beside(Phase phase, Work work) {
    this->timer_.time(phase, beside_, work);
  }

  // The size must follow from the present planes alone, or a restart would have other bits. As it may go back and
  // forth, and planning a transform takes milliseconds, the solvers of the last few sizes are kept.
  BlockSolver<Platform>& solver_for(Stream& stream, Vec3i extent) {
    constexpr std::size_t kSolversKept = 4;
    const std::array key{extent.x, extent.y, extent.z};
    if (solvers_.size() == kSolversKept && !solvers_.contains(key)) solvers_.clear();
    return solvers_.try_emplace(key, stream, this->setup_, local_influence_.value(), extent).first->second;
  }

  static constexpr int kMostAtomsToGatherTwice = 100000;

  Transport& transport_;
  bool gathers_twice_;
  Stream beside_{Stream::Priority::kHighest};
  Stream answers_{Stream::Priority::kHighest};
  BlockExchange<B> exchange_;
  CoarseSolver<B> coarse_;
  typename B::template Buffer<Real> coarse_potential_;  // on the window
  Vec3i reach_;
  std::vector<MeshBlock> blocks_;  // of all ranks
  std::optional<InfluenceTables<B>> local_influence_;
  std::map<std::array<int, 3>, BlockSolver<Platform>> solvers_;
  BlockSolver<Platform>* block_ = nullptr;
};

}  // namespace tessera
