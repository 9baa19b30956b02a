// ELM-LRF on NORB's stereo pairs, as Huang et al. (2015) ran it: 32x32 images, 48 filters of 4x4, and lambda = 100.

#include <iostream>

#include <celm/celm.hpp>

int main(int argc, char** argv) try {
  if (argc != 2) throw celm::UsageError("usage: norb DATA_FOLDER");
  const auto [train, test] = celm::load_dataset(argv[1]);

  const celm::Index side = std::min<celm::Index>(train.shape().height(), 32);  // the official images are 96x96
  celm::Classifier model{celm::Sequential{celm::Resize{side, side},
                                          celm::Convolution{celm::RandomFilters{.count = 48, .size = 4}},
                                          celm::SqrtPool{.radius = 3}}};
  std::cout << model.fit(train, {.lambda = 100}) << celm::evaluate(model, test);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
