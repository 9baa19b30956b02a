#include <cstdio>
#include <fstream>
#include <memory>
#include <random>

#include <unistd.h>

#include <celm/core/memory.hpp>

#include "files/file_error.hpp"
#include "files/whole_file.hpp"

namespace celm::files {
namespace {

namespace fs = std::filesystem;

/// A new file that takes the place of another, or else disappears.
class Replacement {
 public:
  /// A link is followed, so that it goes on pointing at the file.
  explicit Replacement(const fs::path& path)
      : target_(fs::weakly_canonical(fs::absolute(path))),
        temporary_(target_.parent_path() / concat(".celm-", std::hex, std::random_device{}(), ".part")) {
    if (fs::exists(target_) && !fs::is_regular_file(target_))
      throw Error("cannot be written: it is not a regular file");
    if (!target_.has_filename()) throw Error("cannot be written: it names a folder");
    check(!fs::exists(target_) || access(target_.c_str(), W_OK) == 0);
    file_.reset(std::fopen(temporary_.c_str(), "wbx"));
    check(file_ != nullptr);
    if (fs::exists(target_)) fs::permissions(temporary_, fs::status(target_).permissions());
  }
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement() { unlink(temporary_.c_str()); }

  void write(std::string_view bytes) {
    check(std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
  }

  void commit() {
    check(std::fflush(file_.get()) == 0 && fsync(fileno(file_.get())) == 0);
    fs::rename(temporary_, target_);
  }

 private:
  static void check(bool succeeded) {
    if (!succeeded) throw Error("cannot be written: ", system_reason());
  }

  fs::path target_;
  fs::path temporary_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
};

}  // namespace

std::string read_whole(const fs::path& path, Index limit) {
  const auto size = static_cast<Index>(fs::file_size(path));
  if (size > limit) {
    throw Error("it holds ", format_bytes(static_cast<double>(size)), ", and the limit is ",
                format_bytes(static_cast<double>(limit)));
  }
  std::string bytes(size, '\0');
  if (!std::ifstream{path, std::ios::binary}.read(bytes.data(), size))
    throw Error("cannot be read: ", system_reason());
  return bytes;
}

void write_atomically(const fs::path& path, const std::function<void(const Append&)>& produce) {
  Replacement file{path};
  produce([&](std::string_view bytes) { file.write(bytes); });
  file.commit();
}

void try_writing(const fs::path& path) { const Replacement file{path}; }

}  // namespace celm::files
