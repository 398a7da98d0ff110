#include "formats/hdf5/safe_file.hpp"

#if __has_include(<H5FDdevelop.h>)
#include <H5FDdevelop.h>
#endif

#include <limits>

namespace tessera::hdf5 {
namespace {

using Storage = SafeFile::Storage;

struct DrivenFile : H5FD_t {
  Storage* storage;
  haddr_t allocated;
};

DrivenFile& driven(H5FD_t* file) { return *static_cast<DrivenFile*>(file); }
const DrivenFile& driven(const H5FD_t* file) { return *static_cast<const DrivenFile*>(file); }

herr_t read_bytes(H5FD_t* file, H5FD_mem_t /*kind*/, hid_t /*transfer*/, haddr_t offset, std::size_t count, void* out) {
  Storage& storage = *driven(file).storage;
  try {
    storage.bytes.read_at(offset, count).copy(static_cast<char*>(out), count);
    return 0;
  } catch (const std::exception&) {
    storage.failure = std::current_exception();
    return -1;
  }
}

herr_t write_bytes(H5FD_t* file, H5FD_mem_t /*kind*/, hid_t /*transfer*/, haddr_t offset, std::size_t count,
                   const void* bytes) {
  Storage& storage = *driven(file).storage;
  try {
    if (!storage.failure) storage.bytes.write_at(offset, {static_cast<const char*>(bytes), count});
  } catch (const std::exception&) {
    storage.failure = std::current_exception();
  }
  return 0;
}

hid_t register_driver() {
  H5FD_class_t driver{};
#ifdef H5FD_CLASS_VERSION
  driver.version = H5FD_CLASS_VERSION;
  driver.value = H5_VFD_RESERVED;  // the first number that is free for private use
#endif
  driver.name = "tessera";
  driver.maxaddr = std::numeric_limits<std::int64_t>::max();
  driver.fc_degree = H5F_CLOSE_WEAK;
  driver.fapl_size = sizeof(void*);
  driver.open = [](const char*, unsigned, hid_t access, haddr_t) -> H5FD_t* {
    return new DrivenFile{{}, *static_cast<Storage* const*>(H5Pget_driver_info(access)), 0};
  };
  driver.close = [](H5FD_t* file) {
    delete &driven(file);
    return herr_t{0};
  };
  driver.query = [](const H5FD_t*, unsigned long* features) {
    *features = H5FD_FEAT_AGGREGATE_METADATA | H5FD_FEAT_AGGREGATE_SMALLDATA;
    return herr_t{0};
  };
  driver.get_eoa = [](const H5FD_t* file, H5FD_mem_t) { return driven(file).allocated; };
  driver.set_eoa = [](H5FD_t* file, H5FD_mem_t, haddr_t end) {
    driven(file).allocated = end;
    return herr_t{0};
  };
  driver.get_eof = [](const H5FD_t* file, H5FD_mem_t) -> haddr_t { return driven(file).storage->bytes.size(); };
  driver.truncate = [](H5FD_t* file, hid_t, hbool_t) {
    driven(file).storage->bytes.resize(driven(file).allocated);
    return herr_t{0};
  };
  driver.read = read_bytes;
  driver.write = write_bytes;
  return check(H5FDregister(&driver));
}

Handle open_on(Storage* storage, const std::filesystem::path& path, OutputFile::Contents contents, hsize_t user_bytes) {
  static const hid_t driver = register_driver();
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  check(H5Pset_driver(access, driver, &storage));
  if (contents == OutputFile::Contents::kOnlyRead) return Handle(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access));
  if (contents == OutputFile::Contents::kKeep) return Handle(H5Fopen(path.c_str(), H5F_ACC_RDWR, access));

  const Handle creation = creation_properties(H5P_FILE_CREATE);
  check(H5Pset_userblock(creation, user_bytes));
  return Handle(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, creation, access));
}

}  // namespace

SafeFile::SafeFile(const std::filesystem::path& path, OutputFile::Contents contents, hsize_t user_bytes)
    : storage_{{path, contents}, nullptr}, file_(open_on(&storage_, path, contents, user_bytes)) {}

void SafeFile::flush() {
  const herr_t status = H5Fflush(file_, H5F_SCOPE_GLOBAL);
  if (storage_.failure) std::rethrow_exception(storage_.failure);
  check(status);
}

void SafeFile::commit() {
  if (storage_.failure) std::rethrow_exception(storage_.failure);
  storage_.bytes.commit();
}

}  // namespace tessera::hdf5
