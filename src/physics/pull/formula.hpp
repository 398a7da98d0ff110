// The operations of a formula, with their derivatives.
#pragma once

#include "model/pull.hpp"

namespace tessera {

// A node's value, and its derivative by each operand.
struct NodeValue {
  double value = 0;
  std::array<double, 3> slopes{};
};

HOST_DEVICE constexpr int operands_of(FormulaNode::Kind kind) {
  using Kind = FormulaNode::Kind;
  if (kind <= Kind::kTime) return 0;
  if (kind == Kind::kChoose) return 3;
  return kind < Kind::kChoose ? 2 : 1;
}

HOST_DEVICE inline NodeValue apply_function(FormulaNode::Kind kind, double a) {
  using Kind = FormulaNode::Kind;
  // clang-format off
  switch (kind) {
    case Kind::kSin: return {std::sin(a), {std::cos(a)}};
    case Kind::kCos: return {std::cos(a), {-std::sin(a)}};
    case Kind::kTan: return {std::tan(a), {1 / square(std::cos(a))}};
    case Kind::kAsin: return {std::asin(a), {1 / std::sqrt(1 - a * a)}};
    case Kind::kAcos: return {std::acos(a), {-1 / std::sqrt(1 - a * a)}};
    case Kind::kAtan: return {std::atan(a), {1 / (1 + a * a)}};
    case Kind::kSinh: return {std::sinh(a), {std::cosh(a)}};
    case Kind::kCosh: return {std::cosh(a), {std::sinh(a)}};
    case Kind::kTanh: return {std::tanh(a), {1 - square(std::tanh(a))}};
    case Kind::kAsinh: return {std::asinh(a), {1 / std::sqrt(a * a + 1)}};
    case Kind::kAcosh: return {std::acosh(a), {1 / std::sqrt(a * a - 1)}};
    case Kind::kAtanh: return {std::atanh(a), {1 / (1 - a * a)}};
    case Kind::kLog: return {std::log(a), {1 / a}};
    case Kind::kExp: return {std::exp(a), {std::exp(a)}};
    case Kind::kSqrt: return {std::sqrt(a), {a == 0 ? 0 : 0.5 / std::sqrt(a)}};
    case Kind::kAbs: return {std::abs(a), {std::copysign(1.0, a)}};
    case Kind::kSign: return {a == 0 ? 0 : std::copysign(1.0, a)};
    default: return {std::floor(a + 0.5)};
  }
  // clang-format on
}

HOST_DEVICE inline NodeValue apply_operation(FormulaNode::Kind kind, double a, double b, double c) {
  using Kind = FormulaNode::Kind;
  // clang-format off
  switch (kind) {
    case Kind::kAdd: return {a + b, {1, 1}};
    case Kind::kSubtract: return {a - b, {1, -1}};
    case Kind::kMultiply: return {a * b, {b, a}};
    case Kind::kDivide: return {a / b, {1 / b, -a / (b * b)}};
    case Kind::kPower: return {std::pow(a, b), {b == 0 ? 0 : b * std::pow(a, b - 1), a > 0 ? std::pow(a, b) * std::log(a) : 0}};
    case Kind::kAtan2: return {std::atan2(a, b), {b / (a * a + b * b), -a / (a * a + b * b)}};
    case Kind::kMin: return a <= b ? NodeValue{a, {1, 0}} : NodeValue{b, {0, 1}};
    case Kind::kMax: return a >= b ? NodeValue{a, {1, 0}} : NodeValue{b, {0, 1}};
    case Kind::kLess: return {static_cast<double>(a < b)};
    case Kind::kLessOrEqual: return {static_cast<double>(a <= b)};
    case Kind::kEqual: return {static_cast<double>(a == b)};
    case Kind::kChoose: return a != 0 ? NodeValue{b, {0, 1, 0}} : NodeValue{c, {0, 0, 1}};
    default: return apply_function(kind, a);
  }
  // clang-format on
}

// What the evaluation of a formula leaves at each node.
struct NodeWork {
  NodeValue result;
  double weight = 0;  // the derivative of the whole by this node
};

// Of the nodes from `first` up to `end`. `coordinate(number)` gives a variable.
template <class Coordinate>
HOST_DEVICE double evaluate_formula(const FormulaNode* nodes, NodeWork* work, int first, int end, double time,
                                    Coordinate coordinate) {
  using Kind = FormulaNode::Kind;
  for (int i = first; i < end; ++i) {
    const FormulaNode node = nodes[i];
    const int count = operands_of(node.kind);
    const auto operand = [&](int which) { return which < count ? work[node.operands[which]].result.value : 0; };
    if (count > 0) {
      work[i] = {apply_operation(node.kind, operand(0), operand(1), operand(2))};
    } else if (node.kind == Kind::kCoordinate) {
      work[i] = {{coordinate(node.operands[0])}};
    } else {
      work[i] = {{node.kind == Kind::kTime ? time : node.constant}};
    }
  }
  return work[end - 1].result.value;
}

// After that: calls add(number, part) with `factor` times each part of the derivative by a variable.
template <class Add>
HOST_DEVICE void differentiate_formula(const FormulaNode* nodes, NodeWork* work, int first, int end, double factor,
                                       Add add) {
  work[end - 1].weight = factor;
  for (int i = end - 1; i >= first; --i) {
    // A branch that was not taken may have no derivative.
    if (work[i].weight == 0) continue;
    const FormulaNode& node = nodes[i];
    if (node.kind == FormulaNode::Kind::kCoordinate) add(node.operands[0], work[i].weight);
    for (int which = 0; which < operands_of(node.kind); ++which) {
      if (const double slope = work[i].result.slopes[which]; slope != 0)
        work[node.operands[which]].weight += work[i].weight * slope;
    }
  }
}

}  // namespace tessera
