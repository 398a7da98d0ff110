// Potentials on the centres of groups. Each rank sums its atoms, one all-reduce gives every rank all centres, and each
// computes all coordinates and keeps the forces on its own atoms. A cylinder needs a second sum, around a first centre.
#include "engine/forces/provider.hpp"
#include "core/this_backend.hpp"
#include "decomposition/chosen_atoms.hpp"
#include "engine/forces/pull/use_readings.hpp"

namespace tessera {
namespace {

template <class T>
T* declare_state(Declarations<ThisBackend>& declared, const char* name, std::size_t count) {
  if (count == 0) return nullptr;
  return reinterpret_cast<T*>(declared.state(name, static_cast<int>(count * sizeof(T) / sizeof(double))).data());
}

// The columns come in the order of their tables, of which the last is for evaluations.
std::size_t columns_of_files(const PullColumns& output) {
  return std::ranges::find(output.columns, output.tables - 1, &PullColumn::table) - output.columns.begin();
}

struct RankSite {
  HomeMembers<ThisBackend::Precision> atoms;
  Moment clock;
  const Job& job;
  ThisBackend::Stream& stream;

  void add_up(std::span<std::int64_t> words) const {
    if (job.world.size() > 1) job.transport.sum(words, stream.handle());
  }
};

class PullProvider final : public ForceProvider<ThisBackend> {
 public:
  PullProvider(const ForceContext<ThisBackend>& context, const PullColumns& output)
      : PullProvider(context, context.job.inputs.parameters.biases.pull.value(), output,
                     PullTables(context.job.inputs.parameters.biases.pull.value())) {}

  void rebuild(Stream& stream, const Plan& /*plan*/, Moment now) override {
    members_.locate(stream, domain_.atoms());
    if (std::exchange(is_located_, true) || stream.download(has_references_.data(), 1).front() != 0) return;
    calculation_.find_references(stream, site(stream, now));
    stream.upload(std::vector{1.0}, has_references_);
  }

  void forget_positions(Stream& stream) override {
    stream.zero(has_references_.data(), 1);
    is_located_ = false;
  }

  void restore(const Snapshot& /*snapshot*/) override { is_located_ = false; }

  void enqueue(Stage stage, const Request& request) override {
    if (stage != Stage::kHome) return;
    // On several ranks the sum belongs with the halo's transfers. On one, another stream would delay the update.
    Stream& stream = streams_.nonlocal;
    timer_.time(Phase::kExternal, stream, [&] {
      calculation_.read(stream, site(stream, request.now));
      const UseReadings<ThisBackend> use = use_of_readings(request);
      stream.for_each_batched(use.items(), use);
    });
  }

  void check(Stream& stream) override {
    job_.world.together([&] {
      if (const std::optional<std::string> trouble = calculation_.trouble(stream)) throw std::runtime_error(*trouble);
    });
  }

 private:
  PullProvider(const ForceContext<ThisBackend>& context, const Pull& pull, const PullColumns& output,
               const PullTables& tables)
      : ForceProvider(context, "pull"),
        recorder_(context.recorder),
        first_table_(output.first_table),
        tables_(output.tables),
        file_columns_(columns_of_files(output)),
        columns_(output.columns),
        members_(tables.atoms),
        calculation_(pull, tables, domain_.lattice(),
                     declare_state<Vec3d>(context.declare, "pull_references", tables.centres.size())),
        has_references_(context.declare.state("pull_has_references", 1)),
        column_sums_(
            declare_state<ColumnSum>(context.declare, "pull_sums",
                                     pull.output.averages_values || pull.output.averages_forces ? file_columns_ : 0)),
        steering_(declare_state<SteeringWork>(context.declare, "pull_work", pull.coordinates[0].is_steered ? 1 : 0)) {
    context.declare.reads_clock = true;
    domain_.track_places();
  }

  RankSite site(Stream& stream, Moment now) { return {{members_.slots(), domain_.home_places()}, now, job_, stream}; }

  UseReadings<ThisBackend> use_of_readings(const Request& request) {
    const bool evaluates = !request.work.advances && request.work.reports;
    std::array<TableRows, kMostPullTables> rows{};
    for (int table = 0; table < tables_; ++table) rows[table] = recorder_.rows(first_table_ + table, request.work);
    return {calculation_.finish(),
            site(streams_.nonlocal, request.now).atoms,
            calculation_.member_count(),
            request.forces,
            job_.world.is_root() ? request.sums : ScalarSums{},
            request.now,
            request.work.advances,
            {columns_.data(), evaluates ? columns_.size() : file_columns_},
            rows,
            column_sums_,
            steering_};
  }

  Recorder<ThisBackend>& recorder_;
  int first_table_;
  int tables_;
  std::size_t file_columns_;
  Buffer<PullColumn> columns_;
  ChosenAtoms<ThisBackend> members_;
  PullCalculation<ThisBackend> calculation_;
  Buffer<double>& has_references_;
  bool is_located_ = false;  // spares later searches a look at that
  ColumnSum* column_sums_;
  SteeringWork* steering_;
};

}  // namespace

template <>
void declare<struct PullForce>(const Inputs& inputs, Forces<ThisBackend>& forces) {
  if (inputs.parameters.biases.pull) forces.add<PullProvider>(add_pull_tables(inputs.parameters, forces.report));
}

}  // namespace tessera
