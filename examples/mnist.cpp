// Trains Gabor and PCA filters with square-root pooling on MNIST, or on any data set like it.

#include <iostream>

#include <celm/celm.hpp>

int main(int argc, char** argv) try {
  if (argc != 3) throw celm::UsageError("usage: mnist DATA_FOLDER MODEL_FILE");
  const auto [train, test] = celm::load_dataset(argv[1]);

  celm::Classifier model{celm::Sequential{
      celm::Convolution{celm::GaborFilters{.count = 16, .size = 7} + celm::PcaFilters{.count = 16, .size = 7}},
      celm::SqrtPool{.radius = 3, .stride = 2}}};
  std::cout << model.fit(train);  // picks lambda, the solver and the precision, and says what it picked
  std::cout << celm::evaluate(model, test);
  model.save(argv[2]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
