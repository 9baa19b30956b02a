#include <algorithm>
#include <memory>

#include <zlib.h>

#include "files/file_error.hpp"
#include "io/byte_stream.hpp"

namespace celm::io {

ByteStream::ByteStream(const std::filesystem::path& path)
    : size_(static_cast<Index>(std::filesystem::file_size(path))) {
  const std::shared_ptr<gzFile_s> file{gzopen(path.c_str(), "rbe"), gzclose};
  if (!file) throw Error("cannot be read: ", files::system_reason());
  if (size_ == 0) throw Error("it is empty");
  gzbuffer(file.get(), 1 << 17);
  is_gzipped_ = gzdirect(file.get()) == 0;
  read_ = [file](std::span<std::byte> buffer) {
    const std::size_t found = gzfread(buffer.data(), 1, buffer.size(), file.get());
    int status = Z_OK;
    gzerror(file.get(), &status);
    if (status == Z_BUF_ERROR) throw Error("it is truncated: its gzip stream ends early");
    if (status == Z_ERRNO) throw Error("cannot be read: ", files::system_reason());
    if (status != Z_OK) throw Error("its gzip stream is damaged");
    return static_cast<Index>(found);
  };
}

Index ByteStream::read_some(std::span<std::byte> buffer) {
  const Index found = read_(buffer);
  position_ += found;
  return found;
}

std::string ByteStream::read_rest() {
  const Index limit = available_memory() / 4;
  std::string text;
  for (Index wanted = size_ - position_ + 1; std::ssize(text) + wanted <= limit + 1;
       wanted = std::min(std::ssize(text), std::max<Index>(limit + 1 - std::ssize(text), 1))) {
    const Index known = std::ssize(text);
    text.resize(known + wanted);
    text.resize(known + read_some(std::as_writable_bytes(std::span{text}.last(wanted))));
    if (std::ssize(text) < known + wanted) return text;
  }
  throw Error("it holds more than ", format_bytes(static_cast<double>(limit)), ", a quarter of the free memory");
}

void ByteStream::require_end() {
  if (std::byte extra{}; read_some({&extra, 1}) > 0) throw Error("it holds more data than its header says");
}

void ByteStream::require_room(Index bytes) const {
  constexpr Index best_compression = 1032;  // deflate's limit
  if (!is_gzipped_) {
    if (const Index left = size_ - position_; bytes > left) report_shortfall(bytes, left);
  } else if (bytes / best_compression > size_) {
    throw Error("its header promises ", bytes, " bytes, which no gzip file of ", size_, " bytes can hold");
  }
  if (const Index free = available_memory(); bytes > free / 2) {
    throw Error("it holds ", format_bytes(static_cast<double>(bytes)), ", and the limit is half of the ",
                format_bytes(static_cast<double>(free)), " of memory that is free");
  }
}

void ByteStream::report_shortfall(Index promised, Index found) {
  throw Error("it is truncated: its header promises ", promised, " bytes of data, and there are ", found);
}

}  // namespace celm::io
