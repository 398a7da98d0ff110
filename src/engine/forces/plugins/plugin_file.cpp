#include "engine/forces/plugins/plugin_file.hpp"

#include <dlfcn.h>
#include <link.h>

namespace tessera {
namespace {

bool is_file(const std::string& path) {
  std::error_code unreadable;
  return std::filesystem::is_regular_file(path, unreadable);
}

}  // namespace

// A folder's name may hold a colon too.
std::string plugin_name(const std::string& specification) {
  for (std::size_t end = specification.find(':'); end != std::string::npos; end = specification.find(':', end + 1)) {
    if (is_file(specification.substr(0, end))) return specification.substr(0, end);
  }
  return is_file(specification) ? specification : specification.substr(0, specification.find(':'));
}

std::optional<std::filesystem::path> plugin_file(const std::string& specification) {
  const std::string name = plugin_name(specification);
  // dlopen would not look in the working folder.
  if (is_file(name)) return std::filesystem::absolute(name);
  void* const handle = name.empty() ? nullptr : dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
  link_map* library = nullptr;
  if (handle == nullptr || dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&library)) != 0) return std::nullopt;
  return library->l_name;
}

}  // namespace tessera
