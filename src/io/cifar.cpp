#include <cstdint>
#include <sstream>

#include "files/file_error.hpp"
#include "files/whole_file.hpp"
#include "io/byte_stream.hpp"
#include "io/cifar.hpp"
#include "io/layout.hpp"

namespace celm::io {
namespace {

constexpr Index side = 32;
constexpr Index image_bytes = side * side * 3;

struct Records {
  std::vector<std::uint8_t> pixels;
  std::vector<Index> labels;
};

void append_batch(const std::filesystem::path& path, bool is_hundred, Records& records) {
  const Index label_bytes = is_hundred ? 2 : 1;
  const Index classes = is_hundred ? 100 : 10;
  const Index limit = available_memory() / 4;  // a growing vector needs three times its size
  std::vector<std::uint8_t> record(label_bytes + image_bytes);
  ByteStream file{path};
  records.pixels.reserve(
      std::min(std::ssize(records.pixels) + static_cast<Index>(std::filesystem::file_size(path)), limit));
  for (Index count = 0;; ++count) {
    const Index found = file.read_some(std::as_writable_bytes(std::span{record}));
    if (found == 0) return;
    const Index label = record[label_bytes - 1];
    if (found < std::ssize(record))
      throw Error("it is truncated: image ", count, " has ", found, " of its ", record.size(), " bytes");
    if (label >= classes)
      throw Error("image ", count, " has label ", label, ": this is not a binary CIFAR-", classes, " batch");
    if (std::ssize(records.pixels) > limit)
      throw Error("it holds more than ", format_bytes(static_cast<double>(limit)),
                  ", a quarter of the free memory");
    records.labels.push_back(label);
    records.pixels.insert(records.pixels.end(), record.begin() + label_bytes, record.end());
  }
}

/// One name in each line.
void name_classes(const std::filesystem::path& list, Dataset& data) {
  std::string text = files::read_whole(list, 100'000);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  if (!std::ranges::all_of(text, [](unsigned char byte) { return byte > 0 && byte < 128; }))
    throw Error("its class names are not ASCII text");
  std::istringstream lines{text};
  std::vector<std::string> names;
  for (std::string line; std::getline(lines >> std::ws, line);)
    names.push_back(line.substr(0, line.find_last_not_of(" \t\r") + 1));
  for (std::string& name : data.classes) {
    const std::size_t label = std::stoul(name);
    if (label >= names.size()) throw Error("it names ", names.size(), " classes, but there is a label ", label);
    name = names[label];
  }
}

}  // namespace

Dataset read_cifar(std::span<const std::filesystem::path> batches, bool is_hundred) {
  const auto records = std::make_shared<Records>();
  for (const auto& path : batches) files::naming(path, [&] { append_batch(path, is_hundred, *records); });
  const Batch<std::uint8_t> images{records->pixels.data(), std::ssize(records->labels), {side, side, 3}};
  transpose_each(images, 3);

  Dataset data = Dataset::labelled(Source::borrow(images, records), records->labels);
  const auto list = batches.front().parent_path() / (is_hundred ? "fine_label_names.txt" : "batches.meta.txt");
  if (std::filesystem::exists(list)) files::naming(list, [&] { name_classes(list, data); });
  return data;
}

}  // namespace celm::io
