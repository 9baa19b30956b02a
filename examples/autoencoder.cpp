// Draws test images, and below them their reconstructions by ELM autoencoders of 32, 128 and 512 nodes.

#include <iostream>

#include <celm/celm.hpp>

using celm::Index;

int main(int argc, char** argv) try {
  if (argc != 3) throw celm::UsageError("usage: autoencoder DATA_FOLDER PICTURE.png");
  const auto [train, test] = celm::load_dataset(argv[1]);
  const celm::Source shown = celm::stratified_sample(test, 20).samples;

  std::vector<celm::Tensor<float>> rows{shown.gather()};
  for (const Index hidden : {32, 128, 512}) {
    celm::Autoencoder coder{.hidden = hidden, .lambda = 0.01};
    coder.fit(train);
    rows.push_back(coder.reconstruct(shown));
  }

  const celm::Shape& image = shown.shape();
  celm::Tensor<float> sheet{{std::ssize(rows) * image.height(), shown.size() * image.width(), image.channels()}};
  for (Index row = 0; row < std::ssize(rows); ++row) {
    for (Index i = 0; i < shown.size(); ++i) {
      const celm::MatrixView<float> pixels{&rows[row](i, 0), image.height(), image.item_size()};
      copy(pixels, sheet.view().row_range(row * pixels.rows, pixels.rows).col_range(i * pixels.cols, pixels.cols));
    }
  }
  celm::write_png(argv[2], sheet);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
