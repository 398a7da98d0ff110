#include "engine/output/dhdl_series.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/forces/free_energy/results.hpp"
#include "engine/output/series_writers.hpp"

namespace tessera {
namespace {

// In Grace's notation.
constexpr std::string_view kLambda = R"(\xl\f{})";
constexpr std::string_view kDerivative = R"(dH/d\xl\f{})";
constexpr std::string_view kDifference = R"(\xD\f{}H)";

class DhdlColumns {
 public:
  explicit DhdlColumns(const Inputs& inputs)
      : run_(inputs.parameters), own_(run_.free_energy.value()), reader_(inputs), end_(compared_states(run_)) {
    for (int which = 0; which < kLambdaCount; ++which) {
      if (own_.has_derivative[which]) printed_.push_back(which);
    }
    if (!own_.state || !own_.neighbours) return;
    first_ = std::max(*own_.state - *own_.neighbours, 0);
    end_ = std::min(*own_.state + *own_.neighbours + 1, end_);
  }

  [[nodiscard]] std::string header() const {
    const std::string title = end_ > 0 ? fmt::format("{} and {}", kDerivative, kDifference) : std::string(kDerivative);
    std::string text = fmt::format(
        "# Written by Tessera\n@    title \"{0}\"\n@    xaxis  label \"Time (ps)\"\n"
        "@    yaxis  label \"{0} (kJ/mol [{1}]\\S-1\\N)\"\n@TYPE xy\n@ subtitle \"{2}\"\n",
        title, kLambda, subtitle());
    if (own_.states.empty()) return text;
    text +=
        "@ view 0.15, 0.15, 0.75, 0.85\n@ legend on\n@ legend box on\n@ legend loctype view\n@ legend 0.78, 0.8\n"
        "@ legend length 2\n";
    for (int set = 0; const std::string& legend : legends())
      text += fmt::format("@ s{} legend \"{}\"\n", set++, legend);
    return text;
  }

  [[nodiscard]] std::string line(const EnergyRow& row) const {
    const FreeEnergyResults results = reader_.read(row.observables, row.step);
    std::vector<double> values;
    if (own_.printed_energy == PrintedEnergy::kPotential) values.push_back(row.observables.potential());
    if (own_.printed_energy == PrintedEnergy::kTotal) values.push_back(row.total.value_or(row.observables.potential()));
    for (const auto& [which, derivative] : results.derivatives) {
      if (own_.prints_derivatives) values.push_back(derivative);
    }
    values.insert(values.end(), results.differences.begin() + first_, results.differences.begin() + end_);
    if (prints_work()) values.push_back(run_.barostat.value().work_per_volume() * row.observables.volume);
    return fmt::format("{:.4f} {:#.8g}\n", row.time.value_or(0), fmt::join(values, " "));
  }

 private:
  [[nodiscard]] bool prints_work() const { return run_.barostat && own_.state; }
  [[nodiscard]] bool has_plain_lambda() const { return !own_.state && printed_.size() == 1; }

  // With an entry for each lambda that has a derivative.
  template <class Entry>
  [[nodiscard]] std::string vector_of(Entry entry) const {
    std::vector<std::string> entries(printed_.size());
    std::ranges::transform(printed_, entries.begin(), entry);
    return entries.size() > 1 ? fmt::format("({})", fmt::join(entries, ", ")) : entries.front();
  }

  [[nodiscard]] std::string vector_of(const Lambdas& lambdas) const {
    return vector_of([&](int which) { return fmt::format("{:.4f}", lambdas.values[which]); });
  }

  [[nodiscard]] std::string subtitle() const {
    std::string text = run_.thermostat ? fmt::format("T = {:g} (K) ", run_.thermostat->baths.front().temperature) : "";
    if (own_.rate != 0) return text;
    if (has_plain_lambda()) return text + fmt::format("{} = {:.4f}", kLambda, own_.start);
    const std::string names = vector_of([](int which) { return fmt::format("{}-lambda", kLambdaNames[which]); });
    return text +
           fmt::format("{} state {}: {} = {}", kLambda, own_.state.value_or(-1), names, vector_of(own_.path().fixed));
  }

  [[nodiscard]] std::vector<std::string> legends() const {
    std::vector<std::string> all;
    if (own_.printed_energy != PrintedEnergy::kNone)
      all.push_back(
          fmt::format("{} Energy (kJ/mol)", own_.printed_energy == PrintedEnergy::kTotal ? "Total" : "Potential"));
    for (const int which : printed_) {
      const std::string name =
          has_plain_lambda() ? std::string(kLambda) : fmt::format("{}-lambda =", kLambdaNames[which]);
      if (own_.prints_derivatives)
        all.push_back(fmt::format("{} {} {:.4f}", kDerivative, name, own_.path().fixed.values[which]));
    }
    for (int state = first_; state < end_; ++state) {
      all.push_back(fmt::format("{} {} {}{}", kDifference, kLambda, has_plain_lambda() ? "" : "to ",
                                vector_of(own_.states[state])));
    }
    if (prints_work()) all.emplace_back("pV (kJ/mol)");
    return all;
  }

  const RunParameters& run_;
  const FreeEnergyParameters& own_;
  FreeEnergyReader reader_;
  std::vector<int> printed_;
  int first_ = 0;  // of the states that it compares with
  int end_;
};

// A run's rows come with the samples, so that the host need not wait for them. Each frame of a trajectory has a row.
class DhdlWriter : public SeriesWriter {
 public:
  DhdlWriter(const std::filesystem::path& path, const Inputs& inputs, const FileMark& mark)
      : columns_(inputs), interval_(inputs.parameters.free_energy.value().interval), file_(path, mark) {
    if (file_.size() == 0) file_.append(columns_.header());
  }

  void sample(const EnergyRow& row) override {
    if (interval_ > 0 && row.step % interval_ == 0) file_.append(columns_.line(row));
  }

  void write(const StepOutput& step) override {
    if (!step.row.kinetic) file_.append(columns_.line(step.row));
  }

  FileMark sync() override {
    file_.sync();
    return file_.mark();
  }

 private:
  DhdlColumns columns_;
  std::int64_t interval_;
  OutputFile file_;
};

}  // namespace

std::vector<Series> dhdl_series(const Inputs& inputs) {
  const RunParameters& run = inputs.parameters;
  if (!run.free_energy || run.minimisation) return {};
  const auto open = [](const std::filesystem::path& path, const Inputs& own, const FileMark& mark) {
    return std::make_unique<DhdlWriter>(path, own, mark);
  };
  const Cadence cadence{{.row = true}, 0, run.free_energy->interval > 0 ? Ends::kAlwaysTheLast : Ends::kLikeOtherSteps};
  return {{".dhdl.xvg", {cadence}, open, OutputFile::check, end_of_text}};
}

}  // namespace tessera
