// Compares HOG with the three ways to code dense SIFT.

#include <iostream>

#include <celm/celm.hpp>

int main(int argc, char** argv) try {
  if (argc != 2) throw celm::UsageError("usage: descriptors DATA_FOLDER");
  const celm::Splits data = celm::load_dataset(argv[1], {.largest = celm::Sift{}.picture_size()});
  const auto run = [&](const char* name, const celm::Architecture& architecture,
                       const celm::FitOptions& options = {}) {
    celm::Classifier model{architecture};
    const celm::FitReport report = model.fit(data.train, options);
    std::cout << name << ": " << celm::format_percent(celm::evaluate(model, data.test).accuracy())
              << ", trained in " << report.seconds << " s\n";
  };
  run("HOG", celm::HogElm{});
  run("SIFT as words", celm::Sift{.codebook = {.coding = celm::Coding::words}});
  run("SIFT by LLC", celm::Sift{.codebook = {.coding = celm::Coding::llc}});
  run("sparse SIFT", celm::Sift{});
  run("sparse SIFT and B-ELM", celm::Sift{}, {.solver = celm::Solver::b_elm});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
