// Compares the ways to fuse two modalities: the two cameras of NORB, or folders of colour and depth pictures.

#include <iostream>

#include <celm/celm.hpp>

int main(int argc, char** argv) try {
  if (argc != 2) throw celm::UsageError("usage: modalities DATA_FOLDER");
  const auto [train, test] = celm::load_dataset(argv[1]);
  if (test.empty()) throw celm::Error(argv[1], " has no test part");
  for (const celm::Architecture& architecture :
       std::vector<celm::Architecture>{celm::MmElmLrf{}, celm::JdrkcElm{}, celm::CspmprElm{}, celm::Dlpcca{}}) {
    celm::Classifier model{architecture};
    const celm::FitReport report = model.fit(train);
    std::cout << architecture.record().type << ": " << celm::format_percent(celm::evaluate(model, test).accuracy())
              << ", trained in " << report.seconds << " s\n";
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
