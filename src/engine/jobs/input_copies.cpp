#include "engine/jobs/input_copies.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>

#include "comm/share.hpp"
#include "formats/files/output_file.hpp"

namespace tessera {
namespace {

struct Copy {
  std::int64_t node = 0;
  std::uint64_t device = 0;
  std::uint64_t inode = 0;  // 0 if there is no such file

  bool operator==(const Copy&) const = default;
};

Copy copy_at(const std::filesystem::path& path, const World& world) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
  return {world.node().number, status.st_dev, status.st_ino};
}

// The lowest rank of a node that sees a copy reads it.
bool is_read_by(int rank, const std::vector<Copy>& copies) {
  return copies[rank].inode != 0 && std::ranges::find(copies, copies[rank]) - copies.begin() == rank;
}

void compare(const World& world, const std::filesystem::path& file) {
  const std::vector<Copy> copies = world.from_each(copy_at(file, world));
  const auto is_roots = [&](const Copy& copy) { return copy.inode == 0 || copy == copies.front(); };
  if (copies.front().inode == 0 || std::ranges::all_of(copies, is_roots)) return;

  const bool reads = is_read_by(world.rank(), copies);
  FileMark own;
  world.together([&] { own = reads ? mark_of_all(file) : FileMark{}; });
  FileMark roots = own;
  share(world, roots);
  world.together([&] {
    if (!reads || own == roots) return;
    throw InputError(
        {file.string()},
        fmt::format("the copy that rank {} reads differs from that of rank 0; give all ranks the same files",
                    world.rank()));
  });
}

}  // namespace

void compare_copies(const World& world, const InputFiles& given, std::vector<std::filesystem::path> files) {
  InputFiles roots = given;
  share(world, roots);
  for (const auto option : {&InputFiles::topology, &InputFiles::coordinates, &InputFiles::parameters})
    std::ranges::replace(files, roots.*option, given.*option);
  for (const std::filesystem::path& file : files) compare(world, file);
}

}  // namespace tessera
