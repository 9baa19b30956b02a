#include <celm/celm.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"
#include "support/images.hpp"

namespace celm::test {
namespace {

class Checkpoints : public testing::Test {
 protected:
  Folder folder;
  Dataset data = stripes(9000);
  FitOptions options{.checkpoint = folder / "sums", .checkpoint_seconds = 0};

  Classifier model{Sequential{Convolution{PcaFilters{3, 3, 500}}, SqrtPool{1, 3}}};

  /// Stops the fit part of the way through its rows.
  void interrupt() {
    FitOptions stopped = options;
    stopped.progress = [](std::string_view stage, double done) {
      if (stage == "features" && done > 0.3) throw Error("killed");
    };
    ASSERT_EQ(failure([&] { model.fit(data, stopped); }), "killed");
  }
};

TEST_F(Checkpoints, AFitGoesOnToTheSameModelAndLeavesNothing) {
  for (const Precision precision : {Precision::int8, Precision::float64}) {
    options.precision = precision;
    model.fit(data, {.precision = precision});
    const Tensor<double> expected = model.model().head.weights.as<double>();
    interrupt();
    EXPECT_THAT(model.fit(data, options).notes, testing::Contains(says("checkpoint after 4096 rows")));
    EXPECT_EQ(error(model.model().head.weights.as<double>(), expected), 0);
    EXPECT_TRUE(is_empty(options.checkpoint));
  }
}

TEST_F(Checkpoints, AFitOfOtherDataOrOptionsStartsAfresh) {
  interrupt();
  FitOptions reseeded = options;
  reseeded.seed = 1;
  EXPECT_THAT(model.fit(data, reseeded).notes, testing::IsEmpty());
  for (Index sample = 0; sample < 4; ++sample) {
    Tensor<float> pixels = data.samples.gather();
    pixels(sample, 0) += 0.5F;
    EXPECT_THAT(model.fit({pixels, data.labels, data.classes}, options).notes, testing::IsEmpty());
  }
  EXPECT_FALSE(is_empty(options.checkpoint));
}

TEST_F(Checkpoints, DamageIsNamedAndOtherSolversSayThatTheyKeepNone) {
  interrupt();
  resize_file(fs::directory_iterator{options.checkpoint}->path(), 100);
  EXPECT_THAT(failure([&] { model.fit(data, options); }), says(".sums", "damaged"));
  options.solver = Solver::qr;
  options.lambda = 1;
  EXPECT_THAT(model.fit(data, options).notes, testing::Contains(says("keeps checkpoints")));
}

}  // namespace

}  // namespace celm::test
