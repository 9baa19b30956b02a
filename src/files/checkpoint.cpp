// A file is a fingerprint of the parts, and then their bytes.

#include <fstream>

#include <celm/core/checkpoint.hpp>
#include <celm/core/random.hpp>

#include "files/file_error.hpp"
#include "files/whole_file.hpp"

namespace celm {
namespace {

std::uint64_t fingerprint_of(Checkpoint::Parts parts) {
  std::uint64_t total = 0;
  for (const std::span<std::byte> part : parts) total = Random::derive(total, fingerprint(part));
  return total;
}

}  // namespace

Checkpoint::Checkpoint(std::filesystem::path folder, double seconds, std::uint64_t key)
    : folder_(std::move(folder)), seconds_(seconds), key_(key) {
  files::naming(folder_, [&] {
    create_directories(folder_);
    files::try_writing(folder_ / "celm.sums");
  });
}

std::filesystem::path Checkpoint::path_of(std::uint64_t key) {
  return *used_.insert(folder_ / concat("celm-", std::hex, Random::derive(key_, key), ".sums")).first;
}

bool Checkpoint::restore(std::uint64_t key, Parts parts) {
  std::ifstream file{path_of(key), std::ios::binary};
  if (!file) return false;
  std::uint64_t stated = 0;
  file.read(reinterpret_cast<char*>(&stated), sizeof stated);
  for (const std::span<std::byte> part : parts) file.read(reinterpret_cast<char*>(part.data()), std::ssize(part));
  if (!file || stated != fingerprint_of(parts))
    throw Error(path_of(key).string(), ": the checkpoint is damaged. Remove it to start again");
  return true;
}

void Checkpoint::keep(std::uint64_t key, Parts parts) {
  if (since_.seconds() < seconds_) return;
  const std::uint64_t total = fingerprint_of(parts);
  files::naming(path_of(key), [&] {
    files::write_atomically(path_of(key), [&](const files::Append& append) {
      append({reinterpret_cast<const char*>(&total), sizeof total});
      for (const std::span<std::byte> part : parts)
        append({reinterpret_cast<const char*>(part.data()), part.size()});
    });
  });
  since_ = {};
}

void Checkpoint::clear() const {
  std::error_code ignored;  // the model matters more
  for (const std::filesystem::path& path : used_) remove(path, ignored);
}

}  // namespace celm
