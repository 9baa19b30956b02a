#include <cstdlib>
#include <filesystem>
#include <string>

#include <fcntl.h>
#include <unistd.h>

#include "files/file_error.hpp"
#include "io/sample_store.hpp"

namespace celm::io {

void SampleStore::append(Values values) {
  const Index bytes = std::ssize(std::as_bytes(std::span{values}));
  room_ -= bytes;
  if (room_ >= 0) return in_memory_.push_back(std::move(values));
  if (!file_) {
    std::string name = std::filesystem::temp_directory_path() / "celm-XXXXXX";
    file_.reset(fdopen(mkostemp(name.data(), O_CLOEXEC), "w+b"));
    if (file_) unlink(name.c_str());
  }
  if (!file_ || std::fwrite(values.data(), bytes, 1, file_.get()) != 1 || std::fflush(file_.get()) != 0) {
    throw Error("the pictures do not fit in memory, and a temporary file for them cannot be written: ",
                files::system_reason(), ". Set TMPDIR to a folder with room");
  }
  offsets_.push_back(offsets_.back() + bytes);
}

std::span<const std::uint16_t> SampleStore::read(Index index, Values& scratch) const {
  if (index < std::ssize(in_memory_)) return in_memory_[index];
  const Index* const ends = &offsets_[index - std::ssize(in_memory_)];
  const Index bytes = ends[1] - ends[0];
  scratch.resize(bytes / sizeof(std::uint16_t));
  if (pread(fileno(file_.get()), scratch.data(), bytes, ends[0]) != bytes)
    throw Error("the temporary file of pictures cannot be read: ", files::system_reason());
  return scratch;
}

}  // namespace celm::io
