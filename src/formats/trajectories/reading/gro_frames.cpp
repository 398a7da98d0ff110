#include "formats/gromacs/gro.hpp"
#include "formats/text.hpp"
#include "formats/trajectories/reading/frame_reader.hpp"

namespace tessera {
namespace {

// The word after the last `key` that begins a word. gmx trjconv puts its own after the title that it was given.
std::string_view value_in(std::string_view title, std::string_view key) {
  std::string_view value;
  for (std::size_t at = title.find(key); at != std::string_view::npos; at = title.find(key, at + 1)) {
    if (at == 0 || !is_letter(title[at - 1])) value = trim(title.substr(at + key.size()));
  }
  return value.substr(0, value.find_first_of(" \t,"));
}

class GroFrames : public FrameReader {
 public:
  GroFrames(const std::filesystem::path& path, const System& system)
      : FrameReader(path, system.atom_count()), system_(system), lines_(path) {}

 private:
  bool read(Frame& frame) override {
    if (!std::exchange(is_at_title_, false) && !lines_.advance()) return false;
    const std::string title(lines_.line());
    const long box_line = lines_.where().line + static_cast<long>(atoms()) + 2;
    if (!advance_to_count(title)) return false;
    frame.time = parse_real(value_in(title, "t=")).value_or(frame.time);
    frame.step = parse_integer(value_in(title, "step=")).value_or(frame.step);
    try {
      check_atom_count(gro_atom_count(lines_));
      read_atoms_and_box(frame);
    } catch (const InputError&) {
      const bool is_early = lines_.where().line < box_line;
      if (!lines_.advance() && (is_early || lacks_last_newline())) throw CutShort();
      throw;
    }
    check_box_line_is_whole();
    return true;
  }

  // False if only blank lines are left. A title may be blank too.
  bool advance_to_count(std::string_view title) {
    const long count_line = lines_.where().line + 1;
    while (lines_.advance()) {
      if (trim(lines_.line()).empty()) continue;
      if (lines_.where().line == count_line) return true;
      lines_.fail("a blank line is where the atom count should be; remove blank lines between frames");
    }
    if (!trim(title).empty()) throw CutShort();
    return false;
  }

  void read_atoms_and_box(Frame& frame) {
    Messages messages;
    State state = read_gro_frame(lines_, system_, messages);
    frame.positions = std::move(state.positions);
    frame.box = state.box;
    if (index() > 0) return;
    for (const Objection& objection : messages.objections) warn(objection.message);
  }

  // Part of a box can look like a whole one, and a whole file may lack its last newline.
  void check_box_line_is_whole() {
    const std::size_t length = lines_.line().size();
    if (length >= std::exchange(box_line_length_, length)) return;
    is_at_title_ = lines_.advance();
    if (!is_at_title_ && lacks_last_newline()) throw CutShort();
  }

  [[nodiscard]] bool lacks_last_newline() const {
    return open_input(file().source).seekg(-1, std::ios::end).get() != '\n';
  }

  const System& system_;
  LineReader lines_;
  bool is_at_title_ = false;
  std::size_t box_line_length_ = 0;  // in the frame before
};

}  // namespace

std::unique_ptr<FrameSource> open_gro_frames(const std::filesystem::path& path, const System& system) {
  return std::make_unique<GroFrames>(path, system);
}

}  // namespace tessera
