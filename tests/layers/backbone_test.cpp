#include <celm/backend/reference.hpp>
#include <celm/celm.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"
#include "support/images.hpp"
#include "support/onnx.hpp"

namespace celm::test {
namespace {

class Backbones : public testing::Test {
 protected:
  Folder folder;
  Random random{1};
  Tensor<float> filters = normal<float>({12, 3, 3, 3}, random);

  std::string write(const std::vector<Index>& input,
                    const std::map<std::string, std::string>& metadata = {}) const {
    return folder.write("net.onnx", onnx::network(filters, input, metadata));
  }
};

#ifdef CELM_WITH_ONNX

TEST_F(Backbones, GiveTheNetworksFeaturesAfterItsOwnPreprocessing) {
  const Tensor<float> images = normal<float>({5, 9, 8, 3}, random);
  Tensor<float> scaled = images;
  for (Index i = 0; i < scaled.size(); ++i) scaled[i] = (scaled[i] - 0.1F * static_cast<float>(i % 3)) / 0.5F;
  Tensor<float> interleaved{Shape{12, 3, 3, 3}};
  for (Index i = 0; i < filters.size(); ++i) interleaved(i / 27, i % 9 * 3 + i / 9 % 3) = filters[i];
  const Tensor<float> maps =
      backend::reference::run<float>({backend::Convolve{interleaved, {3}}, Activation::relu}, scaled);
  Tensor<float> means(5, 12);
  for (Index i = 0; i < maps.size(); ++i) means(i / maps.cols(), i % 12) += maps[i] / (7 * 6);

  for (const Index batch : {0, 1, 4}) {
    const Layer backbone = Backbone{.file = write({batch, 3, 9, 8}, {{"mean", "(0, 0.1, 0.2)"}, {"std", "0.5"}})};
    EXPECT_LT(error(applied(backbone, images), means), 1e-5);
    EXPECT_LT(error(applied(backbone, images.cast<double>()), means), 1e-5);
  }
}

TEST_F(Backbones, TakeAnySizeAndGreyAndANamedOutput) {
  const Layer backbone = Backbone{.file = write({0, 3, 0, 0}), .output = "flat", .size = 6};
  EXPECT_EQ(backbone.output_shape({40, 30, 1}), Shape{192});
  Tensor<float> grey{Shape{1, 40, 30, 1}};
  Tensor<float> colour{Shape{1, 6, 6, 3}};
  map(grey) = 0.25;
  map(colour) = 0.25;
  EXPECT_LT(error(applied(backbone, grey), applied(backbone, colour)), 1e-5);
}

TEST_F(Backbones, NameWhatIsWrong) {
  const std::string file = write({1, 3, 8, 8});
  const auto opening = [](const Backbone& backbone, Index channels = 3) {
    return failure([&] { Layer{backbone}.output_shape({8, 8, channels}); });
  };
  EXPECT_THAT(opening({.file = file, .output = "logits"}), says("net.onnx", "no output 'logits'", "maps, flat"));
  EXPECT_THAT(opening({.file = file, .mean = "1,2"}), says("one for each of 3"));
  EXPECT_THAT(opening({.file = file, .deviation = "0"}), says("positive"));
  EXPECT_THAT(opening({.file = file}, 2), says("takes 3 channels"));
  EXPECT_THAT(opening({.file = folder / "none.onnx"}), says("none.onnx", "no such backbone"));
  EXPECT_THAT(opening({.file = folder.write("text.onnx", "not a network")}), says("text.onnx"));
}

TEST_F(Backbones, ASavedModelFindsItsFileAndNoticesAnother) {
  const std::string file = write({1, 3, 12, 12}, {{"std", "1"}});
  const Dataset test = stripes(30, {12, 12, 1}, 2);
  Classifier model{Pretrained{{.file = file}}};
  EXPECT_GT(model.fit(stripes(90), {.folds = 3}).estimate->accuracy, 0.9);
  fs::create_directory(folder / "moved");
  model.save(folder / "m.celm");
  model.save(folder / "moved/m.celm");
  EXPECT_EQ(error(Classifier::load(folder / "m.celm").scores(test.samples), model.scores(test.samples)), 0);

  fs::rename(file, folder / "moved/net.onnx");
  EXPECT_THAT(failure([&] { Classifier::load(folder / "m.celm"); }), says("no such backbone"));
  EXPECT_GT(evaluate(Classifier::load(folder / "moved/m.celm"), test).accuracy(), 0.9);
  EXPECT_GT(
      evaluate(Classifier::load(folder / "m.celm", with_backbone(folder / "moved/net.onnx")), test).accuracy(),
      0.9);

  filters[5] += 1e-3F;
  write({1, 3, 12, 12}, {{"std", "1"}});
  EXPECT_THAT(failure([&] { Classifier::load(folder / "m.celm"); }),
              says("is not the backbone that the model was trained on"));
}

TEST_F(Backbones, ATrialFindsTheScalingThatTheFileLeavesOut) {
  map(filters) = -map(filters).abs();  // so that pixels from 0 to 1 give nothing
  for (Index i = 0; i < filters.size(); ++i) filters[i] *= static_cast<float>(i % 9 == i / 27 % 9 || i % 9 == 4);
  Classifier model{Pretrained{{.file = write({1, 3, 12, 12})}}};
  EXPECT_THAT(model.fit(stripes(150)).notes,
              testing::Contains(says("does not state its preprocessing", "mean=0.")));
  EXPECT_GT(evaluate(model, stripes(30, {12, 12, 1}, 2)).accuracy(), 0.9);
}

#else

TEST_F(Backbones, ABuildWithoutOnnxRuntimeSaysSo) {
  EXPECT_THAT(failure([&] { Classifier{Pretrained{{.file = write({1, 3, 8, 8})}}}; }),
              says("ONNX Runtime", "CELM_WITH_ONNX"));
}

#endif

}  // namespace

}  // namespace celm::test
