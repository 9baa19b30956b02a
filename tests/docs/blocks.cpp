// What the docs' code takes to exist already.

#include <iostream>

#include <celm/celm.hpp>

namespace docs {

struct OpenCvMat {
  std::uint8_t* data;
  int rows;
  int cols;
  std::size_t step;
};

struct OwnData {
  celm::Index size() const;
  celm::Shape shape() const;
  int label(celm::Index sample) const;
  void read(celm::Index sample, std::span<float> values) const;
};

extern const std::uint8_t* rgb_bytes;
extern const std::uint8_t* pixels;
extern int width;
extern int height;
extern int count;
extern OpenCvMat frame;
extern OwnData my_data;
extern Eigen::MatrixXf matrix;
extern std::vector<int> labels;
extern celm::Classifier model;
extern celm::Dataset my_share;
extern celm::Dataset test;
extern celm::Scenes scenes;
extern celm::Source inputs;
extern celm::Source targets;
extern celm::Source more;
extern celm::Source samples;
extern celm::Tensor<float> image;

#include "blocks.inc"

}  // namespace docs
