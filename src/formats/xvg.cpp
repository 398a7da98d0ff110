#include "formats/xvg.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tessera {
namespace {

// Grace has no way to write these as text.
std::string plain(std::string text) {
  std::ranges::replace_if(
      text, [](char c) { return c == '"' || c == '\\' || c == '\n' || c == '\r'; }, '_');
  return text;
}

}  // namespace

std::string xvg_header(const std::string& title, const std::string& x_label, const std::string& y_label,
                       std::span<const std::string> legends) {
  std::string header = fmt::format(
      "# Written by Tessera\n@    title \"{}\"\n@    xaxis  label \"{}\"\n@    yaxis  label \"{}\"\n@TYPE xy\n",
      plain(title), plain(x_label), plain(y_label));
  for (std::size_t i = 0; i < legends.size(); ++i) header += fmt::format("@ s{} legend \"{}\"\n", i, plain(legends[i]));
  return header;
}

}  // namespace tessera
