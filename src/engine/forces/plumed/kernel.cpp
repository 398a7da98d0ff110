#include "engine/forces/plumed/kernel.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <gnu/lib-names.h>
#include <pthread.h>

#include <cstdlib>
#include <optional>

#include "core/error.hpp"
#include "formats/text.hpp"

namespace tessera {
namespace {

// These two are laid out as PLUMED has had them since version 2.5.
struct ErrorHandler {
  void* context;
  void (*handle)(void* context, int code, const char* message, const void* details);
};

struct SymbolTable {
  int version;
  void* (*create)();
  void* throwing_command;
  void (*finalize)(void* instance);
  void (*command)(void* instance, const char* name, const void* value, ErrorHandler handler);
};

// It may have a C library of its own, which must be the one that opens and flushes its files.
struct Library {
  const SymbolTable* table;
  void* (*open)(const char* path, const char* mode);
  int (*flush)(void* file);
  int (*close)(void* file);
  int (*mpi_has_started)(int* answer);  // null without MPI
};

// With a C and a C++ library of its own. Null if that fails.
void* load_apart(const char* path) {
  void* const c_library = dlmopen(LM_ID_NEWLM, LIBC_SO, RTLD_NOW | RTLD_LOCAL);
  Lmid_t space = 0;
  if (c_library == nullptr || dlinfo(c_library, RTLD_DI_LMID, &space) != 0) return nullptr;
  // Each C library numbers its keys for a thread's data from 0, and both use the thread's one table. So this one sets
  // some numbers aside, and the other is left with only those.
  constexpr int kKeys = 8;
  const auto create_there = reinterpret_cast<decltype(&pthread_key_create)>(dlsym(c_library, "pthread_key_create"));
  const auto delete_there = reinterpret_cast<decltype(&pthread_key_delete)>(dlsym(c_library, "pthread_key_delete"));
  // Before version 2.34 they are not in that library.
  if (create_there == nullptr || delete_there == nullptr) return dlopen(path, RTLD_NOW);
  for (pthread_key_t taken = 0; create_there(&taken, nullptr) == 0;) continue;
  for (int i = 0; i < kKeys; ++i) {
    if (pthread_key_t key = 0; pthread_key_create(&key, nullptr) == 0) delete_there(key);
  }
  return dlmopen(space, path, RTLD_NOW | RTLD_LOCAL);
}

Library load_library() {
  const char* const path = std::getenv("PLUMED_KERNEL");
  if (path == nullptr || *path == '\0')
    throw InputError({"PLUMED"}, "PLUMED_KERNEL is not set; install PLUMED, and set that to its libplumedKernel.so");
  const Location where{fmt::format("PLUMED_KERNEL={}", path)};
  // Global, for the libraries that PLUMED's LOAD adds.
  void* handle = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
  // It may need a later C++ library than this program has loaded, as conda's does, and then gets its own.
  if (handle == nullptr) handle = load_apart(path);
  if (handle == nullptr)
    throw InputError(where, fmt::format("cannot load it: {}; name PLUMED's libplumedKernel.so", dlerror()));
  const auto find = [&]<class Pointer>(const char* name, Pointer& pointer) {
    pointer = reinterpret_cast<Pointer>(dlsym(handle, name));
    return pointer != nullptr;
  };
  Library library{};
  if (!find("plumed_symbol_table", library.table) || library.table->version < 2 || !find("fopen", library.open) ||
      !find("fflush", library.flush) || !find("fclose", library.close))
    throw InputError(where, "this is not PLUMED 2.5 or later; name its libplumedKernel.so");
  find("MPI_Initialized", library.mpi_has_started);
  return library;
}

std::optional<int> linked_ranks;

// It stays loaded.
const Library& library() {
  static const Library loaded = load_library();
  return loaded;
}

std::string on_one_line(std::string_view text) {
  std::string line;
  while (!text.empty()) {
    const std::string_view part = trim(take_until('\n', text));
    if (!part.empty() && !part.starts_with("+++") && !part.starts_with('(')) line += fmt::format(" {}", part);
  }
  return line;
}

}  // namespace

void PlumedKernel::load() { library(); }

void PlumedKernel::link(int ranks) {
  int has_started = 0;
  if (library().mpi_has_started != nullptr) library().mpi_has_started(&has_started);
  if (has_started == 0) {
    throw InputError(
        {"PLUMED_KERNEL"},
        "PLUMED's input ties the simulations together, but this PLUMED does not share Tessera's MPI; build "
        "both with the same MPI and compiler");
  }
  linked_ranks = ranks;
}

bool PlumedKernel::is_linked() { return linked_ranks.has_value(); }

PlumedKernel::PlumedKernel(const std::string& log) : log_(library().open(log.c_str(), "a")) {
  if (log_ == nullptr) throw InputError({log}, "cannot open PLUMED's log; check the folder's permissions");
  instance_ = library().table->create();
  (*this)("setLog", log_);
  if (!linked_ranks) return;
  (*this)("GREX setMPIFIntercomm", &*linked_ranks);
  (*this)("GREX init");
}

PlumedKernel::~PlumedKernel() {
  library().table->finalize(instance_);
  library().close(log_);
}

void PlumedKernel::operator()(const char* command, const void* value) const {
  std::optional<std::string> problem;
  const auto note = [](void* context, int /*code*/, const char* message, const void* /*details*/) {
    *static_cast<std::optional<std::string>*>(context) = message != nullptr ? message : "";
  };
  library().table->command(instance_, command, value, {&problem, note});
  if (problem) throw std::runtime_error("PLUMED:" + on_one_line(*problem));
}

void PlumedKernel::flush() {
  if (library().flush(nullptr) != 0) throw std::runtime_error("PLUMED: cannot write its files; check for free space");
}

}  // namespace tessera
