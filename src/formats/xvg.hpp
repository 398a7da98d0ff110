// The plots of GROMACS's tools, which are Grace's commands and then columns of numbers.
#pragma once

#include <span>
#include <string>

namespace tessera {

std::string xvg_header(const std::string& title, const std::string& x_label, const std::string& y_label,
                       std::span<const std::string> legends);

}  // namespace tessera
