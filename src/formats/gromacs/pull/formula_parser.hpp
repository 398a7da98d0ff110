#pragma once

#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "model/pull.hpp"

namespace tessera {

// Appends a formula in muParser's syntax, of the time t and of x1 up to x`variables`. The last node gives its value.
// Throws InputError.
void parse_formula(std::string_view text, int variables, const Location& where, std::vector<FormulaNode>& nodes);

}  // namespace tessera
