#include "formats/gromacs/pull/formula_parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>
#include <utility>

#include "formats/text.hpp"

namespace tessera {
namespace {

using enum FormulaNode::Kind;
using Kind = FormulaNode::Kind;

constexpr auto kFunctions = std::to_array<std::pair<std::string_view, Kind>>({
    {"sin", kSin},   {"cos", kCos},   {"tan", kTan},    {"asin", kAsin},   {"acos", kAcos},   {"atan", kAtan},
    {"sinh", kSinh}, {"cosh", kCosh}, {"tanh", kTanh},  {"asinh", kAsinh}, {"acosh", kAcosh}, {"atanh", kAtanh},
    {"log", kLog},   {"ln", kLog},    {"log2", kLog},   {"log10", kLog},   {"exp", kExp},     {"sqrt", kSqrt},
    {"abs", kAbs},   {"sign", kSign}, {"rint", kRound}, {"atan2", kAtan2}, {"min", kMin},     {"max", kMax},
    {"sum", kAdd},   {"avg", kAdd},
});

// Each function reads one level of precedence, and returns the node that has the result.
class FormulaParser {
 public:
  FormulaParser(std::string_view text, int variables, const Location& where, std::vector<FormulaNode>& nodes)
      : text_(text), rest_(trim(text)), variables_(variables), where_(where), nodes_(nodes) {}

  void parse() {
    choice();
    if (!rest_.empty()) fail("an operator");
  }

 private:
  [[noreturn]] void refuse(const std::string& complaint) const {
    throw InputError(where_, fmt::format("the expression {} {}", excerpt(text_), complaint));
  }

  [[noreturn]] void fail(std::string_view expected) const {
    refuse(fmt::format("needs {} {}", expected, rest_.empty() ? "at its end" : "before " + excerpt(rest_)));
  }

  bool take(std::string_view mark) {
    if (!rest_.starts_with(mark)) return false;
    rest_ = trim(rest_.substr(mark.size()));
    return true;
  }

  void expect(std::string_view mark) {
    if (!take(mark)) fail(fmt::format("'{}'", mark));
  }

  int add(Kind kind, int a = 0, int b = 0, int c = 0) {
    nodes_.push_back({kind, {a, b, c}});
    return static_cast<int>(nodes_.size()) - 1;
  }

  int constant(double value) {
    const int node = add(kConstant);
    nodes_.back().constant = value;
    return node;
  }

  int is_zero(int node) { return add(kEqual, node, constant(0)); }

  int nested(int (FormulaParser::*level)()) {
    constexpr int kDeepest = 200;
    if (++depth_ > kDeepest) refuse("is nested too deeply; split it over several coordinates");
    const int node = (this->*level)();
    --depth_;
    return node;
  }

  int choice() {
    const int condition = either();
    if (!take("?")) return condition;
    const int if_true = nested(&FormulaParser::choice);
    expect(":");
    return add(kChoose, condition, if_true, nested(&FormulaParser::choice));
  }

  int either() {
    int left = both();
    while (take("||")) {
      const int is_false = is_zero(left);
      left = is_zero(add(kMin, is_false, is_zero(both())));
    }
    return left;
  }

  int both() {
    int left = comparison();
    while (take("&&")) {
      const int is_false = is_zero(left);
      left = is_zero(add(kMax, is_false, is_zero(comparison())));
    }
    return left;
  }

  int comparison() {
    for (int left = sum();;) {
      const auto marks = {"<=", ">=", "==", "!=", "<", ">"};
      const auto* found = std::ranges::find_if(marks, [&](std::string_view mark) { return take(mark); });
      if (found == marks.end()) return left;
      const std::string_view mark = *found;
      int right = sum();
      if (mark[0] == '>') std::swap(left, right);
      left = add(mark.size() == 1 ? kLess : mark[0] == '<' || mark[0] == '>' ? kLessOrEqual : kEqual, left, right);
      if (mark[0] == '!') left = is_zero(left);
    }
  }

  int chain(std::string_view marks, std::array<Kind, 2> kinds, int (FormulaParser::*operand)()) {
    int left = (this->*operand)();
    while (!rest_.empty() && marks.find(rest_[0]) != std::string_view::npos) {
      const Kind kind = kinds[marks.find(rest_[0])];
      take(rest_.substr(0, 1));
      left = add(kind, left, (this->*operand)());
    }
    return left;
  }

  int sum() { return chain("+-", {kAdd, kSubtract}, &FormulaParser::product); }
  int product() { return chain("*/", {kMultiply, kDivide}, &FormulaParser::signed_power); }

  int signed_power() {
    if (take("+")) return nested(&FormulaParser::signed_power);
    if (take("-")) {
      const int negated = nested(&FormulaParser::signed_power);
      return add(kMultiply, negated, constant(-1));
    }
    const int base = primary();
    return take("^") ? add(kPower, base, nested(&FormulaParser::signed_power)) : base;
  }

  int primary() {
    if (take("(")) {
      const int node = nested(&FormulaParser::choice);
      expect(")");
      return node;
    }
    if (!rest_.empty() && (is_digit(rest_[0]) || rest_[0] == '.')) return number();
    const auto end = std::ranges::find_if_not(rest_, [](char c) { return is_letter(c) || is_digit(c) || c == '_'; });
    const std::string_view name(rest_.begin(), end);
    if (name.empty()) fail("a number, a name or '('");
    take(name);
    return take("(") ? call(name) : variable(name);
  }

  int number() {
    constexpr std::string_view kDigits = "0123456789.";
    std::size_t end = rest_.find_first_not_of(kDigits);
    if (end < rest_.size() - 1 && to_lower(rest_[end]) == 'e') end = rest_.find_first_not_of(kDigits, end + 2);
    const std::optional<double> value = parse_real(trim(rest_.substr(0, end)));
    if (!value) fail("a finite number");
    take(rest_.substr(0, end));
    return constant(*value);
  }

  int variable(std::string_view name) {
    if (name == "t") return add(kTime);
    if (name == "_pi") return constant(std::numbers::pi);
    if (name == "_e") return constant(std::numbers::e);
    const std::int64_t number = name[0] == 'x' ? parse_integer(name.substr(1)).value_or(0) : 0;
    if (number >= 1 && number <= variables_) return add(kCoordinate, static_cast<int>(number) - 1);
    refuse(fmt::format("has {}; it may use t, _pi, _e, and xN for each earlier coordinate N", excerpt(name)));
  }

  int call(std::string_view name) {
    const auto* function = std::ranges::find(kFunctions, name, [](const auto& entry) { return entry.first; });
    if (function == kFunctions.end()) refuse(fmt::format("has {}, which is not a function", excerpt(name)));
    const Kind kind = function->second;
    int result = nested(&FormulaParser::choice);
    int count = 1;
    if (kind > kChoose) result = add(kind, result);
    if (kind == kAtan2 && !rest_.starts_with(',')) fail("','");
    for (; kind < kChoose && (kind != kAtan2 || count < 2) && take(","); ++count)
      result = add(kind, result, nested(&FormulaParser::choice));
    expect(")");
    if (name == "avg") return add(kDivide, result, constant(count));
    if (name == "log2") return add(kDivide, result, constant(std::numbers::ln2));
    return name == "log10" ? add(kDivide, result, constant(std::numbers::ln10)) : result;
  }

  std::string_view text_;
  std::string_view rest_;
  int variables_;
  const Location& where_;
  std::vector<FormulaNode>& nodes_;
  int depth_ = 0;
};

}  // namespace

void parse_formula(std::string_view text, int variables, const Location& where, std::vector<FormulaNode>& nodes) {
  FormulaParser(text, variables, where, nodes).parse();
}

}  // namespace tessera
