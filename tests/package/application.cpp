// A user's program: it trains, saves, loads and predicts, and uses Eigen itself.

#include <iostream>
#include <vector>

#include <Eigen/Dense>

#include <celm/celm.hpp>

int main() try {
  constexpr celm::Index count = 1200;
  constexpr celm::Index side = 12;
  Eigen::MatrixXf images = Eigen::MatrixXf::Random(count, side * side) / 4;
  std::vector<int> labels;
  for (int i = 0; i < count; ++i) {
    labels.push_back(i % 2);
    for (int k = 0; k < side; ++k) images(i, i % 2 == 0 ? 5 * side + k : k * side + 5) += 1;
  }
  const auto samples = celm::borrow_rows(images, {side, side, 1});
  const auto data = celm::Dataset::labelled(samples, labels);

  celm::Classifier model{celm::ElmLrf{.filters = 12}};
  std::cout << model.fit(data, {.precision = celm::Precision::int8});
  model.save("bars.celm");
  const auto loaded = celm::Classifier::load("bars.celm");
  return loaded.predict(samples) == data.labels ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
