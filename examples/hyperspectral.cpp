// Classifies the pixels of a hyperspectral cube from a share of its labels, and draws the result.

#include <format>
#include <iostream>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include <celm/celm.hpp>

namespace {

/// Pixels this near to a training pixel are not scored in the disjoint split.
constexpr celm::Index margin = 5;

/// The mean of OA, AA, kappa and the time to train and to classify the scene.
class Figures {
 public:
  void add(const std::array<double, 4>& values) {
    ++draws_;
    for (std::size_t k = 0; k < values.size(); ++k) means_[k] += (values[k] - means_[k]) / draws_;
  }

  nlohmann::ordered_json json() const {
    if (draws_ == 0) return nullptr;
    return {{"accuracy", means_[0]},
            {"average_accuracy", means_[1]},
            {"kappa", means_[2]},
            {"seconds", means_[3]},
            {"draws", draws_}};
  }

  std::string text() const {
    if (draws_ == 0) return "no pixels are left to score";
    return std::format("OA {}, AA {}, kappa {:.3f}, in {:.2f} s", celm::format_percent(means_[0]),
                       celm::format_percent(means_[1]), means_[2], means_[3]);
  }

 private:
  std::array<double, 4> means_{};
  int draws_ = 0;
};

}  // namespace

int main(int argc, char** argv) try {
  std::string cube;
  std::string truth;
  std::string map_file;
  std::string model_file;
  double fraction = 0.1;
  int widest = 39;
  int draws = 10;
  int seed = 0;
  bool as_json = false;
  CLI::App app{
      "Classifies a hyperspectral scene. Figures are means over the draws, and files are of the first one."};
  app.add_option("CUBE", cube, "Height x width x bands, as a MATLAB or .npy file")->required();
  app.add_option("TRUTH", truth, "The class of each pixel, with 0 for none")->required();
  app.add_option("--fraction", fraction, "Of each class to train on");
  app.add_option("--window", widest, "The widest window, in pixels");
  app.add_option("--draws", draws, "Of the training pixels")->check(CLI::Range(1, 1000));
  app.add_option("--seed", seed, "Of the first draw");
  app.add_option("--map", map_file, "Draw the classified scene as a PNG file");
  app.add_option("-o,--output", model_file, "Save the model");
  app.add_flag("--json", as_json, "Print JSON");
  CLI11_PARSE(app, argc, argv);

  const celm::Scenes scenes = celm::read_cube(cube, truth);
  const celm::Scene scene = scenes.at(0);
  Figures at_random;
  Figures apart;
  for (int draw = 0; draw < draws; ++draw) {
    const auto run = [&](const celm::MaskSplit& split, Figures& figures, bool saves) {
      const celm::Stopwatch stopwatch;
      celm::Segmenter model{celm::Scanner::for_spectra(scene.image.shape().channels(), widest)};
      model.fit(celm::Scenes::of({{scene.image, split.train}}, scenes.classes));
      const celm::Mask predicted = model.segment(scene.image);
      const celm::Confusion result = celm::compare(predicted, split.test, std::ssize(scenes.classes));
      if (result.samples() == 0) return;
      figures.add({result.accuracy(), result.balanced_accuracy(), result.kappa(), stopwatch.seconds()});
      if (saves && !map_file.empty()) celm::write_png(map_file, celm::colour_map(predicted));
      if (saves && !model_file.empty()) model.save(model_file);
    };
    run(celm::split_at_random(scene.mask, fraction, seed + draw), at_random, draw == 0);
    run(celm::split_apart(scene.mask, fraction, margin, seed + draw), apart, false);
  }

  nlohmann::ordered_json json = at_random.json();
  json["disjoint"] = apart.json();
  std::cout << (as_json ? json.dump() : "random split:   " + at_random.text() + "\ndisjoint split: " + apart.text())
            << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
