#include "formats/files/journalled_file.hpp"

#include <algorithm>
#include <cstring>

namespace tessera {
namespace {

constexpr std::uint64_t kPageBytes = 4096;

// A journal is its entries, each an offset and a page, and then this.
struct JournalEnd {
  static constexpr std::uint64_t kMagic = 0x4C4E524A41524554;

  std::uint64_t entries;
  std::uint64_t committed_size;
  std::uint64_t magic = kMagic;
};
constexpr std::uint64_t kEntryBytes = sizeof(std::uint64_t) + kPageBytes;
// The checksum of all that comes last.
constexpr std::uint64_t kTailBytes = sizeof(JournalEnd) + sizeof(std::uint32_t);

std::uint64_t whole_pages(std::uint64_t bytes) { return (bytes + kPageBytes - 1) / kPageBytes * kPageBytes; }

template <class T>
void put(const T& value, std::string& bytes) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof(T));
}

template <class T>
T get(std::string_view bytes) {
  T value{};
  std::memcpy(&value, bytes.data(), sizeof(T));
  return value;
}

}  // namespace

JournalledFile::JournalledFile(const std::filesystem::path& path, OutputFile::Contents contents)
    : file_(path, contents), size_(file_.size()) {
  if (read_journal() && contents != OutputFile::Contents::kOnlyRead) apply_journal();
  committed_end_ = whole_pages(size_);
}

std::string JournalledFile::read_at(std::uint64_t offset, std::size_t count) const {
  std::string bytes = file_.read_at(offset, count);
  const std::uint64_t end = offset + count;
  for (auto page = changed_pages_.lower_bound(offset / kPageBytes * kPageBytes);
       page != changed_pages_.end() && page->first < end; ++page) {
    const std::uint64_t first = std::max(offset, page->first);
    page->second.copy(bytes.data() + (first - offset), end - first, first - page->first);
  }
  return bytes;
}

void JournalledFile::write_at(std::uint64_t offset, std::string_view bytes) {
  size_ = std::max(size_, offset + bytes.size());
  while (offset < committed_end_ && !bytes.empty()) {
    const std::uint64_t within = offset % kPageBytes;
    std::string& page = changed_pages_[offset - within];
    if (page.empty()) page = file_.read_at(offset - within, kPageBytes);
    const std::size_t count = bytes.copy(page.data() + within, kPageBytes - within);
    bytes.remove_prefix(count);
    offset += count;
  }
  file_.write_at(offset, bytes);
}

void JournalledFile::commit() {
  // The changed pages refer to the new bytes, so those must be on the disk first.
  file_.resize(std::max({file_.size(), size_, committed_end_}));
  file_.sync();
  if (!changed_pages_.empty()) append_journal();
  apply_journal();
  committed_end_ = whole_pages(size_);
}

void JournalledFile::append_journal() {
  std::string journal;
  for (const auto& [offset, page] : changed_pages_) {
    put(offset, journal);
    journal += page;
  }
  put(JournalEnd{changed_pages_.size(), size_}, journal);
  put(checksum(journal), journal);
  file_.append(journal);
  file_.sync();
}

bool JournalledFile::read_journal() {
  if (size_ < kTailBytes) return false;
  const auto end = get<JournalEnd>(file_.read_at(size_ - kTailBytes, kTailBytes));
  if (end.magic != JournalEnd::kMagic || end.entries > (size_ - kTailBytes) / kEntryBytes) return false;

  const std::uint64_t length = end.entries * kEntryBytes + kTailBytes;
  const std::string bytes = file_.read_at(size_ - length, length);
  const std::string_view journal = bytes;
  const std::uint64_t checked = length - sizeof(std::uint32_t);
  if (checksum(journal.substr(0, checked)) != get<std::uint32_t>(journal.substr(checked))) return false;

  for (std::uint64_t i = 0; i < end.entries; ++i) {
    const std::string_view entry = journal.substr(i * kEntryBytes, kEntryBytes);
    changed_pages_[get<std::uint64_t>(entry)] = entry.substr(sizeof(std::uint64_t));
  }
  size_ = end.committed_size;
  return true;
}

void JournalledFile::apply_journal() {
  for (const auto& [offset, page] : changed_pages_) file_.write_at(offset, page);
  if (!changed_pages_.empty()) file_.sync();
  changed_pages_.clear();
  file_.resize(size_);
}

}  // namespace tessera
