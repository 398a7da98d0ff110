#pragma once

#include <string>

namespace tessera {

// An instance of the user's own PLUMED, from the library that PLUMED_KERNEL names.
class PlumedKernel {
 public:
  // Throws InputError, which says what is missing.
  static void load();

  // For the instances of this process from here on: the ranks that run PLUMED in a set's simulations, as
  // MPI_Comm_c2f gives them. Throws InputError unless PLUMED has the program's MPI.
  static void link(int ranks);
  static bool is_linked();

  // It adds to the log.
  explicit PlumedKernel(const std::string& log);
  PlumedKernel(const PlumedKernel&) = delete;
  PlumedKernel& operator=(const PlumedKernel&) = delete;
  ~PlumedKernel();

  // One of PLUMED's commands. Throws std::runtime_error with its message.
  void operator()(const char* command, const void* value = nullptr) const;
  // Hands all that PLUMED has written to the operating system.
  static void flush();

 private:
  void* log_;
  void* instance_;
};

}  // namespace tessera
