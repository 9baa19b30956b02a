#include <celm/models/architecture_file.hpp>

#include "files/file_error.hpp"
#include "files/record_json.hpp"
#include "files/whole_file.hpp"

namespace celm {

std::string architecture_json(const Layer& layers) { return files::record_to_json(layers.record()).dump(2); }

Layer read_architecture(const std::filesystem::path& path, const Registry& registry) {
  constexpr Index max_bytes = 1'000'000;
  return files::naming(path, [&] {
    return registry.restore<Layer>(files::record_from_json(files::parse_json(files::read_whole(path, max_bytes))));
  });
}

}  // namespace celm
