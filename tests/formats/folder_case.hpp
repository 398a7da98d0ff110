// Inputs in a temporary folder, and ways to check what the readers make of them.
#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "formats/inputs.hpp"

namespace tessera {

inline void replace(std::string& text, std::string_view old_text, std::string_view new_text) {
  const std::size_t position = text.find(old_text);
  if (position == std::string::npos) throw std::logic_error(fmt::format("the sample lacks '{}'", old_text));
  text.replace(position, old_text.size(), new_text);
}

inline testing::AssertionResult contains(std::string_view text, std::string_view part) {
  if (text.find(part) != std::string_view::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << '"' << text << "\" lacks \"" << part << '"';
}

inline testing::AssertionResult is_one_message(const std::vector<std::string>& messages, std::string_view part) {
  if (messages.size() == 1) return contains(messages.front(), part);
  return testing::AssertionFailure() << "the messages are " << testing::PrintToString(messages);
}

inline testing::AssertionResult fails_only(const Inputs& inputs, Check check, std::string_view part) {
  std::vector<std::string> messages;
  for (const Objection& objection : inputs.objections) messages.push_back(objection.message);
  if (messages.size() == 1 && inputs.objections.front().check != check)
    return testing::AssertionFailure() << "the check is " << name_of(inputs.objections.front().check);
  return is_one_message(messages, part);
}

inline std::string contents_of(const std::filesystem::path& path) {
  std::ifstream in(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(in), {}};
}

// An edit that spoils a sample, and the start of the error that it must cause.
struct Mistake {
  std::string_view old_text;
  std::string_view new_text;
  std::string_view error;
};

class FolderCase : public testing::Test {
 public:
  void SetUp() override {
    std::string pattern = std::filesystem::temp_directory_path() / "tessera-XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    folder = pattern;
  }

  void TearDown() override { std::filesystem::remove_all(folder); }

  void write(const std::filesystem::path& name, std::string_view text) const {
    std::filesystem::create_directories((folder / name).parent_path());
    std::ofstream(folder / name, std::ios::binary) << text;
  }

  // Writes the inputs, and reads them.
  [[nodiscard]] virtual Inputs read() const = 0;

  // Empty if the inputs are accepted.
  [[nodiscard]] std::string error() const {
    try {
      static_cast<void>(read());
      return "";
    } catch (const InputError& error) {
      return error.what();
    }
  }

  void expect_errors(std::string& text, std::initializer_list<Mistake> mistakes) const {
    const std::string clean = text;
    for (const Mistake& mistake : mistakes) {
      replace(text, mistake.old_text, mistake.new_text);
      EXPECT_TRUE(contains(error(), mistake.error));
      text = clean;
    }
  }

  std::filesystem::path folder;
  std::vector<std::string> overrides;
  Purpose purpose = Purpose::kRun;
};

}  // namespace tessera
