#include <celm/models/trained_model.hpp>

#include "files/file_error.hpp"
#include "files/safetensors.hpp"
#include "files/whole_file.hpp"

namespace celm {
namespace {

/// An empty batch makes every layer check its weights against the shapes, and computes nothing.
void check_consistency(const TrainedModel& model) {
  if (model.input.size() < 1 || model.input.size() > Layer::max_output)
    throw Error("its input shape is ", model.input);
  if (!(model.sharpness > 0)) throw Error("its softmax has sharpness ", model.sharpness);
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
  return {.architecture = json.at("architecture"),
          .input = Shape{json.at("input").get<std::vector<Index>>()},
          .classes = json.at("classes"),
          .layers = registry.restore<Layer>(record("layers")),
          .head = from_record<Affine>(record("head"), registry),
          .lambda = json.at("lambda"),
          .sharpness = json.at("sharpness")};
}

}  // namespace

void TrainedModel::save(const std::filesystem::path& path) const {
  files::naming(path, [&] {
    files::Container container{.version = format_version};
    container.description = {{"architecture", architecture},
                             {"input", std::vector(input.axes().begin(), input.axes().end())},
                             {"classes", classes},
                             {"lambda", lambda},
                             {"sharpness", sharpness},
                             {"layers", files::record_to_json(layers.record(), &container.tensors, "features.")},
                             {"head", files::record_to_json(to_record(head), &container.tensors, "head.")}};
    files::write_container(path, container);
  });
}

TrainedModel TrainedModel::load(const std::filesystem::path& path, const Registry& registry) {
  return files::naming(path, [&] {
    try {
      TrainedModel model = restore(files::read_container(path, format_version), registry);
      check_consistency(model);
      return model;
    } catch (const files::Json::exception& error) {
      throw Error("it is damaged: ", error.what());
    }
  });
}

void require_writable(const std::filesystem::path& path) {
  files::naming(path, [&] { files::try_writing(path); });
}

}  // namespace celm
