#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <vector>

#include <zlib.h>

#include <celm/data/dataset.hpp>
#include <celm/data/pictures.hpp>

namespace celm::test {

namespace fs = std::filesystem;

/// A temporary folder that goes with its contents.
class Folder {
 public:
  Folder() : path_(fs::temp_directory_path() / concat("celm-test-", std::random_device{}())) {
    fs::create_directory(path_);
  }
  ~Folder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  const fs::path& path() const { return path_; }
  fs::path operator/(const fs::path& name) const { return path_ / name; }

  /// Gzips the bytes if the name ends in .gz.
  fs::path write(const fs::path& name, const std::string& bytes) const {
    fs::path path = path_ / name;
    fs::create_directories(path.parent_path());
    gzFile file = gzopen(path.c_str(), name.extension() == ".gz" ? "wb" : "wbT");
    gzfwrite(bytes.data(), 1, bytes.size(), file);
    gzclose(file);
    return path;
  }

  std::string read(const fs::path& name) const {
    std::ifstream file{path_ / name, std::ios::binary};
    return {std::istreambuf_iterator{file}, {}};
  }

 private:
  fs::path path_;
};

inline std::string words(const std::vector<Index>& values, bool is_big_endian) {
  std::string bytes;
  for (const Index value : values) {
    for (int i = 0; i < 4; ++i) bytes += static_cast<char>(value >> 8 * (is_big_endian ? 3 - i : i));
  }
  return bytes;
}

inline std::string idx(const std::vector<Index>& axes, const std::string& values, Index type = 0x08) {
  return words({type << 8 | std::ssize(axes)}, true) + words(axes, true) + values;
}

/// Writes one part of a data set of grey images, under MNIST's names.
inline void write_idx(const Folder& folder, const std::string& stem, const Dataset& data) {
  std::string pixels;
  const Tensor<float> images = data.samples.gather();
  for (const float value : images.values()) pixels += static_cast<char>(std::lround(255 * value));
  folder.write(stem + "-images-idx3-ubyte",
               idx({data.size(), data.shape().height(), data.shape().width()}, pixels));
  folder.write(stem + "-labels-idx1-ubyte", idx({data.size()}, {data.labels.begin(), data.labels.end()}));
}

/// Writes each image as a PNG file in the folder of its class.
inline void write_folders(const fs::path& root, const Dataset& data) {
  for (Index i = 0; i < data.size(); ++i) {
    const fs::path folder = root / data.classes[data.labels[i]];
    fs::create_directories(folder);
    write_png(folder / concat(1000 + i, ".png"), data.samples.gather(Indices{&i, 1}).reshaped(data.shape()));
  }
}

/// Each sample's class, by name.
inline std::vector<std::string> label_names(const Dataset& data) {
  std::vector<std::string> names(data.size());
  for (Index i = 0; i < data.size(); ++i) names[i] = data.classes[data.labels[i]];
  return names;
}

}  // namespace celm::test
