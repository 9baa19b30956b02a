// Classifies pictures with a saved model, from pixels in memory, as a camera or a decoder would hand them over.

#include <iostream>
#include <span>

#include <celm/data/pictures.hpp>
#include <celm/models/classifier.hpp>

int main(int argc, char** argv) try {
  if (argc < 3) throw celm::UsageError("usage: classify MODEL_FILE PICTURE...");
  const auto model = celm::Classifier::load(argv[1]);

  for (const char* path : std::span{argv + 2, argv + argc}) {
    const celm::Tensor<float> pixels = celm::read_picture(path);
    const celm::Picture picture{
        .pixels = pixels.data(),
        .width = pixels.shape().width(),
        .height = pixels.shape().height(),
        .channels = pixels.shape().channels() == 1 ? celm::Channels::grey : celm::Channels::rgb};

    const celm::Prediction answer = model.classify(picture, {.top = 2, .reject = 0.05});
    std::cout << path << ": " << (answer.is_rejected ? "none of these" : answer.label) << '\n';
    for (const celm::Guess& guess : answer.top)
      std::cout << "  " << guess.label << ' ' << guess.probability << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
