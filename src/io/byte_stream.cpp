#include <algorithm>

#include "files/file_error.hpp"
#include "io/byte_stream.hpp"

namespace celm::io {

ByteStream::ByteStream(const std::filesystem::path& path)
    : file_size_(static_cast<Index>(std::filesystem::file_size(path))),
      file_(gzopen(path.c_str(), "rbe"), gzclose) {
  if (!file_) throw Error("cannot be read: ", files::system_reason());
  if (file_size_ == 0) throw Error("it is empty");
  gzbuffer(file_.get(), 1 << 17);
}

Index ByteStream::read_some(std::span<std::byte> buffer) {
  const std::size_t found = gzfread(buffer.data(), 1, buffer.size(), file_.get());
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_BUF_ERROR) throw Error("it is truncated: its gzip stream ends early");
  if (status == Z_ERRNO) throw Error("cannot be read: ", files::system_reason());
  if (status != Z_OK) throw Error("its gzip stream is damaged");
  return static_cast<Index>(found);
}

void ByteStream::require_end() {
  if (std::byte extra{}; read_some({&extra, 1}) > 0) throw Error("it holds more data than its header says");
}

void ByteStream::require_room(Index bytes) {
  constexpr Index best_compression = 1032;  // deflate's limit
  if (gzdirect(file_.get()) != 0) {
    if (const Index left = file_size_ - gztell(file_.get()); bytes > left) report_shortfall(bytes, left);
  } else if (bytes / best_compression > file_size_) {
    throw Error("its header promises ", bytes, " bytes, which no gzip file of ", file_size_, " bytes can hold");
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
