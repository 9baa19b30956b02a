// Sorts the arrays in .npy and .npz files into samples and labels of each part, by their names.

#include <algorithm>
#include <map>
#include <memory>

#include <zip.h>

#include "files/file_error.hpp"
#include "io/layout.hpp"
#include "io/npy.hpp"
#include "io/parts.hpp"

namespace celm::io {
namespace {

enum class Role { none, samples, labels, weights, groups };

/// The last role in the enumeration that a word of the name has, so that "image_labels" are labels.
Role role_named(std::string_view name) {
  static const std::map<std::string, Role> roles{
      {"x", Role::samples},       {"data", Role::samples},  {"image", Role::samples},
      {"images", Role::samples},  {"imgs", Role::samples},  {"features", Role::samples},
      {"samples", Role::samples}, {"y", Role::labels},      {"label", Role::labels},
      {"labels", Role::labels},   {"target", Role::labels}, {"targets", Role::labels},
      {"weights", Role::weights}, {"groups", Role::groups}};
  Role role = Role::none;
  for (const std::string& word : words_of(name)) {
    if (word == "names") return Role::none;
    if (roles.contains(word)) role = std::max(role, roles.at(word));
  }
  return role;
}

std::shared_ptr<zip_t> open_archive(const fs::path& path) {
  zip_t* const archive = zip_open(path.c_str(), ZIP_RDONLY, nullptr);
  if (archive == nullptr) throw Error("it is truncated, or is not an .npz archive");
  return {archive, zip_discard};
}

struct StoredArray {
  fs::path file;
  std::string member;  ///< empty for an .npy file
  Role role;
  Part part;

  std::string name() const { return member.empty() ? file.string() : concat(file.string(), " (", member, ")"); }

  /// Returns use(its bytes), and names the array in any error.
  template <class Use>
  auto read(const Use& use) const {
    return files::naming(name(), [&] {
      ByteStream bytes = member.empty() ? ByteStream{file} : open_member();
      return use(bytes);
    });
  }

  ByteStream open_member() const {
    const auto archive = open_archive(file);
    zip_stat_t facts{};
    zip_stat(archive.get(), member.c_str(), 0, &facts);
    const std::shared_ptr<zip_file_t> stream{zip_fopen(archive.get(), member.c_str(), 0),
                                             [archive](zip_file_t* open) {
                                               if (open != nullptr) zip_fclose(open);
                                             }};
    if (!stream) throw Error("cannot be read: ", zip_strerror(archive.get()));
    const auto read_some = [stream](std::span<std::byte> buffer) {
      Index found = 0;
      for (Index more = 1; more > 0 && found < std::ssize(buffer); found += more) {
        more = zip_fread(stream.get(), &buffer[found], std::min<Index>(std::ssize(buffer) - found, 1 << 30));
        if (more < 0) throw Error("it is damaged: ", zip_file_strerror(stream.get()));
      }
      return found;
    };
    return {read_some, static_cast<Index>(std::min<zip_uint64_t>(facts.size, 8 * Shape::max_size))};
  }
};

/// A member's name counts before its file's. Two without names are the samples and then the labels.
std::vector<StoredArray> arrays_in(const fs::path& file, Part usual_part) {
  const std::string suffix = lower_case(file.extension().string());
  const Role own_role = role_named(file.stem().string());
  if (suffix == ".npy") return {{file, "", own_role, usual_part}};
  if (suffix != ".npz") return {};
  const auto archive = files::naming(file, [&] { return open_archive(file); });
  const Index count = zip_get_num_entries(archive.get(), 0);
  std::vector<StoredArray> arrays;
  for (Index i = 0; i < count; ++i) {
    const char* const name = zip_get_name(archive.get(), i, 0);
    const std::string member = name != nullptr ? name : "";
    Role role = role_named(member);
    if (role == Role::none && count == 1) role = own_role;
    if (member.starts_with("arr_") && count == 2) role = member == "arr_0.npy" ? Role::samples : Role::labels;
    arrays.push_back({file, member, role, part_named(member) != nullptr ? part_named(member) : usual_part});
  }
  return arrays;
}

Part part_of(const fs::path& file) {
  const Part named = part_named(file.stem().string());
  return named != nullptr ? named : &Parts::train;
}

/// The arrays of one part.
struct ArraySet {
  std::vector<StoredArray> arrays;

  const StoredArray* find(Role role) const {
    const StoredArray* found = nullptr;
    for (const StoredArray& array : arrays) {
      if (array.role != role) continue;
      if (found != nullptr)
        throw Error(found->name(), " and ", array.name(), " are named alike: keep one of them, or name one file");
      found = &array;
    }
    return found;
  }

  Dataset operator()(const ReadOptions& options) const {
    const StoredArray& images = *find(Role::samples);
    const StoredArray* const labels = find(Role::labels);
    if (labels == nullptr && options.needs_labels)
      throw Unlabelled(images.name(), ": no array of labels (y or labels) goes with it");
    const Source samples =
        images.read([&](ByteStream& bytes) { return samples_from(read_npy_numbers(bytes), options); });
    if (!options.needs_labels) return {samples};
    Dataset data = labels->read([&](ByteStream& bytes) {
      if (!options.targets) return Dataset::named(samples, read_npy_labels(bytes));
      Tensor<double> targets = read_npy_doubles(bytes);
      require_finite(targets);
      return Dataset::with_targets(samples, std::move(targets), *options.targets);
    });
    if (const StoredArray* groups = find(Role::groups)) {
      data.groups = groups->read([&](ByteStream& bytes) { return number_alike(read_npy_labels(bytes)); });
    }
    if (const StoredArray* weights = find(Role::weights)) {
      const Tensor<double> all = weights->read(read_npy_doubles);
      data.weights.edit().assign(all.values().begin(), all.values().end());
    }
    files::naming(images.name(), [&] { data.validate(); });
    return data;
  }
};

/// A file of samples alone takes the labels of its own part from beside it.
std::vector<StoredArray> arrays_for_file(const fs::path& file) {
  std::vector<StoredArray> arrays = arrays_in(file, &Parts::train);
  if (arrays.size() != 1) return arrays;
  if (arrays.front().role == Role::none) arrays.front().role = Role::samples;
  for (const fs::path& other : visible_entries(fs::absolute(file).parent_path())) {
    if (role_named(other.stem().string()) <= Role::samples || part_of(other) != part_of(file)) continue;
    if (!fs::equivalent(other, file)) arrays.append_range(arrays_in(other, &Parts::train));
  }
  return arrays;
}

}  // namespace

std::optional<Parts> find_numpy_arrays(const fs::path& path) {
  std::vector<StoredArray> arrays;
  if (fs::is_directory(path)) {
    for (const fs::path& file : visible_entries(path)) arrays.append_range(arrays_in(file, part_of(file)));
  } else {
    arrays = arrays_for_file(path);
  }
  if (arrays.empty()) return std::nullopt;
  if (!std::ranges::contains(arrays, Role::samples, &StoredArray::role)) {
    throw Error(path.string(),
                ": no array is named as samples. Call them x and y, or images and labels, with train or test in "
                "the name if there are two parts");
  }
  Parts parts;
  for (const Part part : {&Parts::train, &Parts::test, &Parts::validation}) {
    ArraySet set{arrays};
    std::erase_if(set.arrays, [&](const StoredArray& array) { return array.part != part; });
    if (set.find(Role::samples) != nullptr) parts.*part = set;
  }
  return parts;
}

}  // namespace celm::io
