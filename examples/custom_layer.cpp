// Adds a filter bank and a layer, trains with them, and loads the saved model again.

#include <iostream>

#include <celm/celm.hpp>

using celm::Index;

/// Each filter takes the difference of two random values of its patch.
struct PairFilters {
  static constexpr std::string_view name = "pair";
  Index count = 32;
  Index size = 4;

  void fields(celm::Fields& list) { celm::list_filter_options(list, count, size); }

  celm::Tensor<double> make(const celm::Dataset& images, const celm::Context& context) const {
    celm::Tensor<double> filters{{count, size, size, images.shape().channels()}};
    celm::Random random = context.random();
    for (Index f = 0; f < count; ++f) {
      for (const double sign : {1, -1}) filters(f, random.below(filters.cols())) += sign;
    }
    return filters;
  }
};

/// log(1 + gain |x|).
struct LogMagnitude {
  static constexpr std::string_view name = "log-magnitude";
  double gain = 4;

  void fields(celm::Fields& list) { list.option("gain", gain, {0, 1000}, "scales the input"); }
  static celm::Shape output_shape(const celm::Shape& input) { return input; }

  template <celm::Scalar T>
  void apply(celm::Batch<const T> in, celm::Batch<T> out) const {
    celm::map(out.values()) = (1 + static_cast<T>(gain) * celm::map(in.values()).abs()).log();
  }
};

int main(int argc, char** argv) try {
  if (argc != 3) throw celm::UsageError("usage: custom_layer DATA_FOLDER MODEL_FILE");
  const auto [train, test] = celm::load_dataset(argv[1]);

  celm::Classifier model{celm::Sequential{celm::Convolution{PairFilters{}}, LogMagnitude{}, celm::MeanPool{5, 3}}};
  std::cout << model.fit(train);
  model.save(argv[2]);

  celm::Registry registry = celm::builtin_registry();
  celm::FilterBank::enrol<PairFilters>(registry);
  celm::Layer::enrol<LogMagnitude>(registry);
  std::cout << celm::evaluate(celm::Classifier::load(argv[2], registry), test);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
