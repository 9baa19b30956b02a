// Learns to label each pixel from a folder of pictures and one of masks, and scores the pictures that are left.

#include <format>
#include <iostream>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include <celm/celm.hpp>

int main(int argc, char** argv) try {
  std::string images;
  std::string masks;
  std::string ignored;
  std::string model_file;
  std::filesystem::path written;
  std::optional<celm::Index> train;
  celm::Index superpixels = 0;
  bool as_json = false;
  CLI::App app{"Trains and scores a segmenter."};
  app.add_option("IMAGES", images, "A folder of pictures")->required();
  app.add_option("MASKS", masks, "A folder with a mask of the same name for each")->required();
  app.add_option("--train", train, "How many of the first to train on (default: four fifths)");
  app.add_option("--ignore", ignored, "The grey level or #rrggbb of unlabelled pixels");
  app.add_option("--superpixels", superpixels, "Label about this many SLIC regions of each picture");
  app.add_option("--masks", written, "Write the test pictures' masks to this folder, named by their numbers");
  app.add_option("-o,--output", model_file, "Save the model");
  app.add_flag("--json", as_json, "Print JSON");
  CLI11_PARSE(app, argc, argv);

  const celm::Scenes scenes = celm::read_scenes(images, masks, ignored);
  const celm::Index count = train.value_or(scenes.size * 4 / 5);
  if (count < 1 || count >= scenes.size)
    throw celm::UsageError("--train must leave some of the ", scenes.size, " pictures on each side");
  if (!model_file.empty()) celm::require_writable(model_file);
  if (!written.empty() && exists(written) && !is_empty(written))
    throw celm::UsageError(written.string(), " is not empty");

  celm::Segmenter model{celm::Scanner::for_photographs(superpixels)};
  const celm::FitReport report = model.fit(scenes.range(0, count));
  if (!model_file.empty()) model.save(model_file);
  const celm::Stopwatch stopwatch;
  const celm::Confusion result = celm::evaluate(model, scenes.range(count));
  const double test_seconds = stopwatch.seconds();

  if (!written.empty()) {
    create_directories(written);
    celm::parallel_for(scenes.size - count, [&](celm::Index i) {
      celm::write_mask(written / celm::concat(count + i + 1, ".png"), model.segment(scenes.at(count + i).image),
                       model.classes());
    });
  }
  if (as_json) {
    std::cout << nlohmann::ordered_json{{"mean_iou", result.mean_iou()},
                                        {"accuracy", result.accuracy()},
                                        {"classes", model.classes()},
                                        {"train_seconds", report.seconds},
                                        {"test_seconds", test_seconds}}
              << '\n';
  } else {
    std::cout << report
              << std::format("mean IoU {:.3}, and {} of the pixels right\n", result.mean_iou(),
                             celm::format_percent(result.accuracy()));
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
