// Tells generated solids apart, in any pose: from their voxels, and from depth views along the three axes.

#include <iostream>

#include <Eigen/Geometry>

#include <celm/celm.hpp>

using celm::Index;

namespace {

bool is_inside(Index kind, const Eigen::Vector3d& p) {
  const double round = p.head<2>().norm();
  const double square = p.head<2>().cwiseAbs().maxCoeff();
  const bool is_level = std::abs(p.z()) < 0.65;
  return std::array{p.norm() < 0.85,
                    is_level && square < 0.55,
                    is_level && round < 0.65,
                    is_level && round < 0.4 - 0.6 * p.z(),
                    is_level && square < 0.3 - 0.45 * p.z(),
                    std::hypot(round - 0.65, p.z()) < 0.3}[kind];
}

/// Each is turned, stretched and moved at random.
celm::Dataset solids(Index count, Index side, std::uint64_t seed) {
  const std::vector<std::string> kinds{"ball", "box", "cylinder", "cone", "pyramid", "ring"};
  celm::Tensor<std::uint8_t> voxels{{count, side, side, side}};
  std::vector<std::string> names(count);
  celm::parallel_for(count, [&](Index i) {
    celm::Random random{celm::Random::derive(seed, i)};
    const auto near = [&](double middle, double reach) {
      return Eigen::Vector3d{
          Eigen::Vector3d::NullaryExpr([&] { return random.uniform(middle - reach, middle + reach); })};
    };
    const Eigen::Quaterniond turn{
        Eigen::Vector4d::NullaryExpr([&] { return random.normal(); }).eval().normalized()};
    const Eigen::Matrix3d pose = near(1.3, 0.2).asDiagonal() * turn.toRotationMatrix();
    const Eigen::Vector3d middle = near(1, 0.1);
    for (Index v = 0; v < voxels.cols(); ++v) {
      const Eigen::Matrix<Index, 3, 1> place{v / side / side, v / side % side, v % side};
      voxels(i, v) = is_inside(i % 6, pose * (place.cast<double>() * 2 / side - middle)) ? 255 : 0;
    }
    names[i] = kinds[i % 6];
  });
  return celm::Dataset::named(std::move(voxels), names);
}

/// Three channels: how near the first voxel is along each axis.
celm::Dataset views_of(celm::Dataset data) {
  const Index side = data.shape()[0];
  data.samples =
      data.samples
          .transformed(
              {side, side, 3},
              [side]<class T>(celm::Batch<const T> in, celm::Batch<T> out) {
                std::ranges::fill(out.values(), 0);
                for (Index v = 0; v < std::ssize(in.values()); ++v) {
                  const std::array place{v / side / side % side, v / side % side, v % side};
                  for (Index axis = 0; axis < 3 && in.data[v] > 0; ++axis) {
                    T& nearness = out.sample(
                        v / in.shape.size())[(place[(axis + 1) % 3] * side + place[(axis + 2) % 3]) * 3 + axis];
                    nearness = std::max(nearness, 1 - static_cast<T>(place[axis]) / static_cast<T>(side));
                  }
                }
              })
          .gather();
  return data;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc > 2) throw celm::UsageError("usage: volumes [SIDE]");
  const Index side = argc == 2 ? std::clamp(std::stoi(argv[1]), 8, 128) : 30;
  const celm::Dataset train = solids(2400, side, 1);
  const celm::Dataset test = solids(600, side, 2);
  const auto run = [](const celm::Architecture& architecture, const celm::Dataset& fitted,
                      const celm::Dataset& scored) {
    celm::Classifier model{architecture};
    const celm::FitReport report = model.fit(fitted);
    std::cout << architecture.record().type << ": "
              << celm::format_percent(celm::evaluate(model, scored).accuracy()) << ", trained in " << report.seconds
              << " s\n";
  };
  run(celm::ElmLrf3d{}, train, test);
  run(celm::MultiView{}, views_of(train), views_of(test));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
