// libFuzzer targets for the parsers that celm has itself. CELM_FUZZ names one. Any input may throw `Error`, and
// none may do anything else. `tests/fuzz/run` builds and runs them.

#include <cstdlib>
#include <cstring>
#include <format>
#include <map>

#include <celm/celm.hpp>

#include "support/files.hpp"

namespace celm::test {
namespace {

using namespace std::string_literals;

struct Target {
  std::string name;  ///< of the file that gets the input
  std::vector<std::string> seeds;
  std::map<std::string, std::string> companions{};  ///< sound files beside it
  std::function<void(const fs::path&)> parse = [](const fs::path& file) {
    load_dataset(file).train.samples.gather();
  };
};

std::string npy(const std::string& type, const std::string& shape, const std::string& values) {
  const std::string header = concat("{'descr': '", type, "', 'fortran_order': False, 'shape': (", shape, "), }\n");
  return concat("\x93NUMPY\1\0"s, static_cast<char>(header.size()), '\0', header, values);
}

std::string fixture(const char* name) {
  std::ifstream file{fs::path{CELM_FIXTURES} / name, std::ios::binary};
  return {std::istreambuf_iterator{file}, {}};
}

/// The checksum is made right, or no change would get past it.
void load_model(const fs::path& file) {
  constexpr std::size_t checksum_at = 37;
  std::ifstream stream{file, std::ios::binary};
  std::string bytes{std::istreambuf_iterator{stream}, {}};
  if (bytes.size() >= checksum_at + 8) {
    bytes.replace(checksum_at, 8, "00000000");
    bytes.replace(checksum_at, 8,
                  std::format("{:08x}", crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size())));
  }
  TrainedModel::from_bytes(std::as_bytes(std::span{bytes}));
}

std::vector<std::string> architectures() {
  std::vector<std::string> all;
  for (const std::string& type : builtin_registry().types<Layer>())
    all.push_back(concat(R"({"type": "sequential", "layers": [{"type": ")", type, "\"}]}"));
  const Dataset data{Tensor<float>{Shape{50, 28, 28, 2}}, {}, {"a", "b"}};
  for (const char* type : {"auto", "pcanet", "sift", "dlpcca", "elm-lrf-3d", "edlt"})
    all.push_back(architecture_json(builtin_registry().restore<Architecture>({.type = type}).assemble(data, {})));
  return all;
}

Target target_named(const std::string& name) {
  const std::string values(32, '\1');
  if (name == "idx")
    return {"a-images-idx3-ubyte",
            {idx({2, 4, 4}, values), idx({2, 2, 2}, values, 0x0D)},
            {{"a-labels-idx1-ubyte", idx({2}, "\1\2")}}};
  if (name == "norb")
    return {"a-dat.mat",
            {words({0x1E3D4C55, 4, 2, 2, 2, 4}, false) + values},
            {{"a-cat.mat", words({0x1E3D4C54, 1, 2, 1, 1, 0, 1}, false)}}};
  if (name == "cifar")
    return {"batches.meta.txt",
            {"cat\ndog\n"},
            {{"data_batch_1.bin", std::string(3073, '\1')}},
            [](const fs::path& file) {
              load_dataset(file.parent_path());
              fs::rename(file, file.parent_path() / "train.bin");
              load_dataset(file.parent_path() / "train.bin");
            }};
  if (name == "pnm")
    return {"a.pnm",
            {"P1 2 1 0 1\n", "P2 2 1 # c\n15 1 2\n", "P4 9 1\nab", "P6 1 1 65535\nabcdef"},
            {},
            [](const fs::path& file) { read_picture(file); }};
  if (name == "numpy")
    return {"x.npy",
            {npy("|u1", "2, 4, 4", values), npy(">f4", "2, 4", values), npy("<f2", "2, 1, 2, 2, 2", values)},
            {{"y.npy", npy("|S1", "2,", "ab")}}};
  if (name == "text")
    return {"a.csv",
            {"id,label,x,y\n1,a,0.5,2\n2,\"b\",1e3,4\n",
             "path;label;x;y;width;height;weight;group;split\r\np.pgm;a;0;0;1;1;0,5;g;train\r\n"},
            {{"p.pgm", "P2 2 1 9 1 2\n"}}};
  if (name == "architecture")
    return {"a.json", architectures(), {}, [](const fs::path& file) {
              read_architecture(file).output_shape({28, 28, 2});
            }};
  if (name == "model") return {"a.celm", {fixture("format-1.celm"), fixture("format-2.celm")}, {}, load_model};
  throw UsageError("CELM_FUZZ is '", name, "', which is no target");
}

/// Writes the target's seeds into the corpus, and its other files into a folder of their own.
struct Fuzzed {
  Folder folder;
  Target target = target_named(std::getenv("CELM_FUZZ") != nullptr ? std::getenv("CELM_FUZZ") : "");

  explicit Fuzzed(const fs::path& corpus) {
    for (const auto& [name, bytes] : target.companions) folder.write(name, bytes);
    for (std::size_t k = 0; k < target.seeds.size() && is_directory(corpus); ++k)
      std::ofstream{corpus / concat("seed-", k), std::ios::binary} << target.seeds[k];
  }
};

std::optional<Fuzzed> fuzzed;

}  // namespace
}  // namespace celm::test

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer declares these
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  celm::test::fuzzed.emplace((*arguments)[*count - 1]);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) try {
  const auto& [folder, target] = *celm::test::fuzzed;
  target.parse(folder.write(target.name, {bytes, size}));
  return 0;
} catch (const celm::Error&) {
  return 0;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
