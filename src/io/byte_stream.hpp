#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <utility>

#include <celm/core/tensor.hpp>

namespace celm::io {

/// The bytes of a file, gunzipped if need be, or of an archive's member. Errors give the cause, and callers add the
/// path.
class ByteStream {
 public:
  using Read = std::function<Index(std::span<std::byte>)>;

  explicit ByteStream(const std::filesystem::path& path);
  ByteStream(Read read, Index size) : read_(std::move(read)), size_(size) {}

  /// Fills as much of the buffer as the file has left, and returns how much that was.
  Index read_some(std::span<std::byte> buffer);

  template <class T>
  void read(std::span<T> values) {
    if (read_some(std::as_writable_bytes(values)) < std::ssize(std::as_bytes(values)))
      throw Error("it is truncated");
  }

  template <class T>
  T read() {
    T value{};
    read(std::span{&value, 1});
    return value;
  }

  /// Reads an array whose shape a header has promised. Memory is touched only as the values arrive.
  template <class T>
  Tensor<T> read_array(const Shape& shape) {
    require_room(shape.size() * Index{sizeof(T)});
    auto values = Tensor<T>::uninitialized(shape);
    const auto bytes = std::as_writable_bytes(values.values());
    if (const Index found = read_some(bytes); found < std::ssize(bytes)) report_shortfall(std::ssize(bytes), found);
    return values;
  }

  /// All that is left, if that is no more than a quarter of the free memory.
  std::string read_rest();

  /// Throws unless the file ends here. This is also what makes zlib check its checksum.
  void require_end();

 private:
  void require_room(Index bytes) const;
  [[noreturn]] static void report_shortfall(Index promised, Index found);

  Read read_;
  Index size_;
  bool is_gzipped_ = false;  // so that the size is not that of the content
  Index position_ = 0;
};

}  // namespace celm::io
