#include <cstdint>

#include "formats/gromacs/pull/formula_parser.hpp"
#include "physics/pull/formula.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tessera;
  std::vector<FormulaNode> nodes;
  try {
    parse_formula({reinterpret_cast<const char*>(data), size}, 3, {"formula"}, nodes);
  } catch (const InputError&) {
    return 0;
  }
  std::vector<NodeWork> work(nodes.size());
  std::array<double, 3> x{0.5, -2, 0};
  const int end = static_cast<int>(nodes.size());
  evaluate_formula(nodes.data(), work.data(), 0, end, 1, [&](int i) { return x.at(i); });
  differentiate_formula(nodes.data(), work.data(), 0, end, 1, [&](int i, double part) { x.at(i) += part; });
  return 0;
}
