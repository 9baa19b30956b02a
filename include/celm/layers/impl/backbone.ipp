#include <celm/layers/backbone.hpp>

namespace celm {

void Backbone::open() {
  if (file.empty()) throw UsageError("backbone needs a file: give one with --backbone");

  const backend::Network::Request request{file, output, size};
  if (!network || network->request != request)
    network = std::make_shared<const backend::Network>(backend::Network::open(request));
  if (!checksum.empty() && checksum != network->checksum)
    throw Error(file, " is not the backbone that the model was trained on: its checksum is ", network->checksum,
                ", not ", checksum);
  checksum = network->checksum;
  if (mean.empty()) mean = network->mean;
  if (deviation.empty()) deviation = network->deviation;
  if (interpolation.empty()) interpolation = network->interpolation.empty() ? "bicubic" : network->interpolation;
}

Shape Backbone::output_shape(const Shape& input) const {
  if (!network) throw UsageError("the backbone is not open");
  require_image(input, name);
  const Index channels = network->input.channels();
  if (input.channels() != channels && input.channels() * channels != 3)
    throw Error(file, " takes ", channels, " channels, and the images have ", input.channels());
  for_each_channel(mean, 0);
  if (std::ranges::min(for_each_channel(deviation, 1)) <= 0) throw UsageError("backbone: std must be positive");
  return {network->outputs};
}

std::vector<float> Backbone::for_each_channel(std::string text, float usual) const {
  std::ranges::replace_if(text, [](char letter) { return std::string_view{",[]()"}.contains(letter); }, ' ');
  std::istringstream words{text};
  words.imbue(std::locale::classic());
  std::vector<float> values;
  for (float value = 0; words >> value;) values.push_back(value);
  const Index channels = network->input.channels();
  if (values.size() <= 1) values = std::vector<float>(channels, values.empty() ? usual : values.front());
  if (!words.eof() || std::ssize(values) != channels)
    throw UsageError("backbone: '", text, "' is not one number, or one for each of ", channels, " channels");
  return values;
}

}  // namespace celm
