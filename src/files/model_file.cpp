#include <fstream>
#include <streambuf>

#include <celm/models/trained_model.hpp>

#include "files/file_error.hpp"
#include "files/safetensors.hpp"
#include "files/state_json.hpp"
#include "files/whole_file.hpp"

namespace celm {
namespace {

/// An empty batch makes every layer check its weights against the shapes, and computes nothing.
void check_consistency(const TrainedModel& model) {
  if (model.input.size() < 1 || model.input.size() > Layer::max_output)
    throw Error("its input shape is ", model.input);
  if (!(model.sharpness > 0)) throw Error("its softmax has sharpness ", model.sharpness);
  if (model.state && model.state->kept) model.state->kept_data(model.classes).validate();
  if (model.scan.has_value() != scans_images(model.task) || (model.scan && model.scan->cell_shape() != model.input))
    throw Error("its maps do not suit its task or its layers");
  const Sequential all{model.layers, model.head};
  const Shape output = all.output_shape(model.input);
  if (output != Shape{std::ssize(model.classes)})
    throw Error("it has ", output, " outputs for ", model.classes.size(), " classes");
  if (model.head.weights.is_double()) {
    all.apply<double>({.shape = model.input}, {.shape = output});
  } else {
    all.apply<float>({.shape = model.input}, {.shape = output});
  }
}

TrainedModel restore(const files::Container& container, const Registry& registry) {
  const files::Json& json = container.description;
  const auto record = [&](const char* key) { return files::record_from_json(json.at(key), container.tensors); };
  return {
      .architecture = json.at("architecture"),
      .input = Shape{json.at("input").get<std::vector<Index>>()},
      .classes = json.at("classes"),
      .layers = registry.restore<Layer>(record("layers")),
      .head = from_record<Affine>(record("head"), registry),
      .lambda = json.at("lambda"),
      .sharpness = json.at("sharpness"),
      .top_scores = files::read_list<double>("top_scores", container),
      .state = json.contains("state") ? std::optional{files::read_state(container, registry)} : std::nullopt,
      .task = parse_name<Task>(json.value("task", "classification"), "task"),
      .columns = json.value("columns", std::vector<std::string>{}),
      .scan = json.contains("scan") ? std::optional{from_record<Scan>(record("scan"), registry)} : std::nullopt};
}

TrainedModel read_model(std::istream& stream, std::uint64_t size, const Registry& registry) {
  try {
    TrainedModel model = restore(files::read_container(stream, size, TrainedModel::format_version), registry);
    check_consistency(model);
    return model;
  } catch (const files::Json::exception& error) {
    throw Error("it is damaged: ", error.what());
  }
}

files::Container without_state(const TrainedModel& model) {
  files::Container container{.version = TrainedModel::format_version};
  container.description = {
      {"architecture", model.architecture},
      {"task", name_of(model.task)},
      {"columns", model.columns},
      {"input", std::vector(model.input.axes().begin(), model.input.axes().end())},
      {"classes", model.classes},
      {"lambda", model.lambda},
      {"sharpness", model.sharpness},
      {"layers", files::record_to_json(model.layers.record(), &container.tensors, "features.")},
      {"head", files::record_to_json(to_record(model.head), &container.tensors, "head.")}};
  if (model.scan)
    container.description["scan"] = files::record_to_json(to_record(*model.scan), &container.tensors, "scan.");
  files::add_list("top_scores", model.top_scores, container);
  return container;
}

/// Only reads the bytes, although `setg` takes no const pointers.
struct MemoryBuffer : std::streambuf {
  explicit MemoryBuffer(std::span<const std::byte> bytes) {
    char* const first = const_cast<char*>(reinterpret_cast<const char*>(bytes.data()));
    setg(first, first, first + bytes.size());
  }
};

}  // namespace

Index TrainedModel::bytes() const { return files::container_bytes(without_state(*this)); }

void TrainedModel::save(const std::filesystem::path& path) const {
  files::naming(path, [&] {
    files::Container container = without_state(*this);
    if (state) files::add_state(*state, container);
    files::write_container(path, container);
  });
}

TrainedModel TrainedModel::load(const std::filesystem::path& path, const Registry& registry) {
  return files::naming(path, [&] {
    const std::uint64_t size = std::filesystem::file_size(path);
    std::ifstream file{path, std::ios::binary};
    if (!file) throw Error("cannot be read: ", files::system_reason());
    return read_model(file, size, registry.beside(path));
  });
}

TrainedModel TrainedModel::from_bytes(std::span<const std::byte> bytes, const Registry& registry) {
  MemoryBuffer buffer{bytes};
  std::istream stream{&buffer};
  return files::naming("the model in memory", [&] { return read_model(stream, bytes.size(), registry); });
}

void require_writable(const std::filesystem::path& path) {
  files::naming(path, [&] { files::try_writing(path); });
}

}  // namespace celm
