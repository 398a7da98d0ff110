#include "formats/gromacs/type_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

#include "formats/text.hpp"

namespace tessera {
namespace {

constexpr std::size_t kMaxSeriesTerms = 64;

bool is_backwards(TypeNames names) {
  return std::lexicographical_compare(names.rbegin(), names.rend(), names.begin(), names.end());
}

std::string key_of(TypeNames names) {
  return is_backwards(names) ? fmt::to_string(fmt::join(names.rbegin(), names.rend(), " "))
                             : fmt::to_string(fmt::join(names, " "));
}

}  // namespace

TermParameters TermParameters::read(const Fields& fields, std::size_t first_column, std::size_t count,
                                    Messages& messages) {
  TermParameters parameters{.line = &fields.line()};
  for (std::size_t i = 0; i < count; ++i) parameters.values[i] = fields.real(first_column + i, "the parameter");
  std::size_t given = count;
  while (first_column + given < fields.size() && parse_real(fields.word(first_column + given, "the parameter")))
    ++given;
  if (count > 0 && given >= 2 * count) {
    auto& state_b = parameters.state_b.emplace();
    for (std::size_t i = 0; i < count; ++i) state_b[i] = fields.real(first_column + count + i, "the parameter");
  }
  if (count > 0 && given != count && given != 2 * count) {
    messages.object(
        Check::kIgnoredInput, fields.line().where(),
        fmt::format(
            "the line has {} parameters, and its function takes {}, or {} with state B; check the function's number",
            given, count, 2 * count));
  }
  return parameters;
}

void TypeTable::define(TypeNames names, const TermParameters& parameters, Messages& messages) {
  end_series();
  last_key_ = key_of(names);
  const auto entry = entries_.try_emplace(last_key_, Entry{entries_.size(), {parameters}, is_backwards(names)}).first;
  std::vector<TermParameters>& terms = entry->second.terms;
  if (std::ranges::find(terms, parameters) != terms.end()) return;
  messages.object(Check::kRedefinition, parameters.line->where(),
                  fmt::format("these parameters for {} replace the different ones at {}; remove one of the lines",
                              last_key_, terms.front().line->where().text()));
  terms = {parameters};
}

void TypeTable::add_to_series(TypeNames names, const TermParameters& parameters) {
  std::string key = key_of(names);
  if (key != last_key_) {
    end_series();
    last_key_ = std::move(key);
  } else if (series_.empty()) {
    series_ = entries_.at(last_key_).terms;
    series_extends_entry_ = true;
  }
  if (std::ranges::find(series_, parameters) == series_.end()) series_.push_back(parameters);
  if (series_.size() > kMaxSeriesTerms) {
    parameters.line->fail(fmt::format("{} has over {} terms; merge some", last_key_, kMaxSeriesTerms));
  }
}

void TypeTable::end_series() {
  if (series_.empty()) return;
  std::vector<TermParameters>& terms = entries_.try_emplace(last_key_, Entry{entries_.size(), {}}).first->second.terms;
  if (std::exchange(series_extends_entry_, false) || terms.empty()) {
    terms = series_;
  } else if (!std::is_permutation(terms.begin(), terms.end(), series_.begin(), series_.end())) {
    series_.front().line->fail(fmt::format("this block for {} differs from the one at {}; remove one of them",
                                           last_key_, terms.front().line->where().text()));
  }
  series_.clear();
}

std::span<const TermParameters> TypeTable::find(TypeNames names) const {
  const auto found = entries_.find(key_of(names));
  if (found == entries_.end()) return {};
  return found->second.terms;
}

TypeTable::Match TypeTable::find_with_wildcards(TypeNames names) const {
  Match best;
  std::tuple<int, std::size_t, bool> best_rank;
  std::vector<std::string_view> pattern(names.size());
  for (unsigned wildcards = 0; wildcards < 1U << names.size(); ++wildcards) {
    if (!best.terms.empty() && std::popcount(wildcards) > std::get<0>(best_rank)) continue;
    for (std::size_t i = 0; i < names.size(); ++i) pattern[i] = (wildcards >> i & 1U) != 0 ? kWildcard : names[i];
    const auto found = entries_.find(key_of(pattern));
    if (found == entries_.end()) continue;
    const std::tuple rank(std::popcount(wildcards), found->second.order,
                          is_backwards(pattern) != found->second.backwards);
    if (best.terms.empty() || rank < best_rank) {
      best = {found->second.terms, pattern};
      best_rank = rank;
    }
  }
  return best;
}

}  // namespace tessera
